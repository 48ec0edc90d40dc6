"""Drives the generated Python client, as generated_clients.rs describes."""

import sys
import time
from pathlib import Path

import openapi_client as api

center, key, later_center = sys.argv[1:]


def client(url):
    return api.ApiClient(api.Configuration(host=url, access_token=key))


matches, games = api.MatchesApi(client(center)), api.GamesApi(client(center))
request = api.MatchRequest(
    game="skirmish",
    seats=[api.SeatRequest(team=0, player="a"), api.SeatRequest(team=1, bot=True)],
    seed=2**64 - 1,
    max_frames=30,
    verify=api.Verify.ALWAYS,
    config={"map": {"style": "caves"}},
    metadata={"league": "gold"},
)
match = matches.create_match("m", request)
print("ticket", match.seats[0].ticket)
created = match.created_unix_ms
print("created", created)
print("listed", *(len(matches.list_matches(from_unix_ms=created + ms).matches) for ms in (0, 1)))

for _ in range(1200):
    match = matches.get_match("m")
    if match.state == api.MatchState.FINISHED:
        break
    time.sleep(0.1)
print("finished", match.result.basis, match.result.frames, match.metadata["league"])
Path("m.twr").write_bytes(matches.get_replay("m"))

games.publish_game("own", "1", Path("sent.wasm").read_bytes())
Path("fetched.wasm").write_bytes(games.get_build("own", "1"))
try:
    matches.get_replay("other")
except api.ApiException as refusal:
    print("refused", refusal.data.status)

later = api.MatchesApi(client(later_center)).get_match("m")
print("later", later.state, later.result.outcome, later.result.frames)
