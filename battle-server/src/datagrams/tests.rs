use std::time::{Duration, Instant};

use super::one_by_one::OneByOne;
use super::*;

fn carries_all_but_what_cannot_be_sent<C: Calls>() {
    let [from, to] = [(); 2].map(|()| bind("127.0.0.1:0".parse().unwrap()).unwrap());
    let (mut writer, mut reader) = (Writer::<C>::default(), Reader::<C>::default());
    let packets: Vec<_> = (0..2 * BATCH + 5).map(|n| vec![n as u8; n * 17]).collect();
    for (n, packet) in packets.iter().enumerate() {
        if n % 10 == 0 {
            writer.write(&from, SocketAddr::from(([127, 0, 0, 1], 0)).into(), b"to no port");
        }
        writer.write(&from, to.local_addr().unwrap().into(), packet);
    }
    writer.flush(&from);
    from.send_to(&[7; 5000], to.local_addr().unwrap()).unwrap();

    let (mut arrived, began) = (vec![], Instant::now());
    while arrived.len() <= packets.len() && began.elapsed() < Duration::from_secs(10) {
        for (sender, packet) in reader.read(&to) {
            assert_eq!(sender, from.local_addr().unwrap().into());
            arrived.push(packet.to_vec());
        }
    }
    assert_eq!(arrived.pop().unwrap().len(), MAX_PACKET_BYTES + 1, "too long, and seen to be");
    assert_eq!(arrived, packets);
    assert_eq!(reader.read(&to).len(), 0);
    assert!(!reader.has_more());
}

#[test]
fn an_address_that_cannot_be_reached_costs_no_other_its_packet() {
    carries_all_but_what_cannot_be_sent::<Best>();
    carries_all_but_what_cannot_be_sent::<OneByOne>();
}

#[test]
fn a_batch_allocates_nothing() {
    let socket = bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let (mut writer, mut reader): (Writer, Reader) = Default::default();
    let (address, began) = (socket.local_addr().unwrap(), Instant::now());
    let counted = allocation_counter::measure(|| {
        writer.write(&socket, address.into(), b"frame");
        writer.flush(&socket);
        while reader.read(&socket).len() == 0 {
            assert!(began.elapsed() < Duration::from_secs(10));
        }
    });
    assert_eq!(counted.count_total, 0);
}

/// Every address in 127.0.0.0/8 is this host's, and the system would reply from 127.0.0.1.
#[test]
#[cfg(target_os = "linux")]
fn a_socket_that_is_bound_to_all_addresses_replies_from_the_one_that_was_called() {
    let mut bound = vec!["0.0.0.0:0"];
    // Such a socket takes IPv4 too.
    bound.extend(UdpSocket::bind("[::]:0").is_ok().then_some("[::]:0"));
    for server in bound.into_iter().map(|address| bind(address.parse().unwrap()).unwrap()) {
        let (mut writer, mut reader): (Writer, Reader) = Default::default();
        let port = server.local_addr().unwrap().port();
        let called = [2, 2, 3, 1, 2].map(|last| SocketAddr::from(([127, 0, 0, last], port)));
        let client = UdpSocket::bind("127.0.0.1:0").unwrap();
        client.set_read_timeout(Some(Duration::from_secs(10))).unwrap();
        called.iter().for_each(|address| _ = client.send_to(b"hello", address).unwrap());

        let (mut answered, began) = (0, Instant::now());
        while answered < called.len() && began.elapsed() < Duration::from_secs(10) {
            for (from, packet) in reader.read(&server) {
                writer.write(&server, from, packet);
                answered += 1;
            }
        }
        writer.flush(&server);
        assert_eq!(called.map(|_| client.recv_from(&mut [0; 9]).unwrap().1), called);
    }
}
