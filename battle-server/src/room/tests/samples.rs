use super::*;

#[test]
fn a_sample_counts_late_and_refused_commands_and_takes_the_round_trip() {
    let mut fixture = Fixture::started(&[0, 1]);
    fixture.run_to(30);
    fixture.room.note_packet(fixture.now, Seat(0), Some(Duration::from_micros(41_200)));
    // Six frames are 400 ms, which is not yet late.
    for (number, frames_held) in [(0, 30), (1, 24), (2, 23), (3, 15), (4, 900)] {
        let command = wire::Command { number, frames_held, ..Default::default() };
        fixture.input(Input::Command(Seat(0), (&command).into()));
    }
    fixture.run_to(31);
    (5..7).for_each(|number| fixture.send(0, number, &[0; 1001]));
    fixture.run_to(200);
    let expected = wire::LinkSample {
        frame: 75,
        round_trip_ms: 42,
        late_commands: 2,
        worst_delay_ms: 1000,
        refused_too_large: 2,
        ..Default::default()
    };
    assert_eq!(fixture.stored().samples, [expected]);
}
