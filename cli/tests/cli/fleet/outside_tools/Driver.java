import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.GamesApi;
import org.openapitools.client.api.MatchesApi;
import org.openapitools.client.model.MatchRequest;
import org.openapitools.client.model.MatchState;
import org.openapitools.client.model.SeatRequest;
import org.openapitools.client.model.Verify;

/** Drives the generated Java client, as generated_clients.rs describes. */
class Driver {
  public static void main(String[] args) throws Exception {
    var center = client(args[0], args[1]);
    var matches = new MatchesApi(center);
    var request =
        new MatchRequest()
            .game("skirmish")
            .addSeatsItem(new SeatRequest().team(0).player("a"))
            .addSeatsItem(new SeatRequest().team(1).bot(true))
            .seed("18446744073709551615")
            .maxFrames(30)
            .verify(Verify.ALWAYS)
            .config(Map.of("map", Map.of("style", "caves")))
            .metadata(Map.of("league", "gold"));
    var match = matches.createMatch("m", request);
    System.out.println("ticket " + match.getSeats().get(0).getTicket());
    long created = match.getCreatedUnixMs();
    System.out.println("created " + created);
    System.out.println("listed " + count(matches, created) + " " + count(matches, created + 1));

    var finished = MatchState.FINISHED.getValue();
    for (int tries = 0; tries < 1200 && !match.getState().equals(finished); tries++) {
      Thread.sleep(100);
      match = matches.getMatch("m");
    }
    var result = match.getResult();
    var league = ((Map<?, ?>) match.getMetadata()).get("league");
    System.out.println("finished " + result.getBasis() + " " + result.getFrames() + " " + league);
    Files.copy(matches.getReplay("m").toPath(), Path.of("m.twr"));

    var games = new GamesApi(center);
    games.publishGame("own", "1", new File("sent.wasm"));
    Files.copy(games.getBuild("own", "1").toPath(), Path.of("fetched.wasm"));
    try {
      matches.getReplay("other");
    } catch (ApiException refusal) {
      System.out.println("refused " + refusal.getCode());
    }

    var later = new MatchesApi(client(args[2], args[1])).getMatch("m");
    result = later.getResult();
    System.out.println(
        "later " + later.getState() + " " + result.getOutcome() + " " + result.getFrames());
  }

  static ApiClient client(String url, String key) {
    return new ApiClient().setBasePath(url).setBearerToken(key);
  }

  static int count(MatchesApi matches, long fromUnixMs) throws ApiException {
    return matches.listMatches(null, null, fromUnixMs, null, null, null).getMatches().size();
  }
}
