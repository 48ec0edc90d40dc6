// Drives the generated Go client, as generated_clients.rs describes.
package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"time"

	api "example.com/a/b"
)

func main() {
	center := client(os.Args[1])
	ctx := context.WithValue(context.Background(), api.ContextAccessToken, os.Args[2])
	request := api.NewMatchRequest("skirmish", []api.SeatRequest{
		{Team: 0, Player: api.PtrString("a")},
		{Team: 1, Bot: api.PtrBool(true)},
	})
	request.SetSeed(uint64(math.MaxUint64))
	request.SetMaxFrames(30)
	request.SetVerify(api.ALWAYS)
	request.SetConfig(map[string]any{"map": map[string]any{"style": "caves"}})
	request.SetMetadata(map[string]any{"league": "gold"})
	match := answer(center.MatchesAPI.CreateMatch(ctx, "m").MatchRequest(*request).Execute())
	fmt.Println("ticket", match.Seats[0].GetTicket())
	created := match.CreatedUnixMs
	fmt.Println("created", created)
	count := func(from int64) int {
		return len(answer(center.MatchesAPI.ListMatches(ctx).FromUnixMs(from).Execute()).Matches)
	}
	fmt.Println("listed", count(created), count(created+1))

	for tries := 0; tries < 1200 && match.State != string(api.FINISHED); tries++ {
		time.Sleep(100 * time.Millisecond)
		match = answer(center.MatchesAPI.GetMatch(ctx, "m").Execute())
	}
	result := match.GetResult()
	fmt.Println("finished", result.Basis, result.Frames, match.Metadata.(map[string]any)["league"])
	save("m.twr", answer(center.MatchesAPI.GetReplay(ctx, "m").Execute()))

	answer(center.GamesAPI.PublishGame(ctx, "own", "1").Body(must(os.Open("sent.wasm"))).Execute())
	save("fetched.wasm", answer(center.GamesAPI.GetBuild(ctx, "own", "1").Execute()))
	_, _, refusal := center.MatchesAPI.GetReplay(ctx, "other").Execute()
	fmt.Println("refused", refusal.(*api.GenericOpenAPIError).Model().(api.Problem).Status)

	later := answer(client(os.Args[3]).MatchesAPI.GetMatch(ctx, "m").Execute())
	fmt.Println("later", later.State, later.GetResult().Outcome, later.GetResult().Frames)
}

func client(url string) *api.APIClient {
	configuration := api.NewConfiguration()
	configuration.Servers = api.ServerConfigurations{{URL: url}}
	return api.NewAPIClient(configuration)
}

func save(name string, file *os.File) {
	must(io.Copy(must(os.Create(name)), file))
}

func answer[T any](value T, _ *http.Response, err error) T {
	return must(value, err)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
