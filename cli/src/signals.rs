use std::io;
use std::sync::mpsc::{self, Receiver};
use std::thread;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// SIGINT: somebody is waiting.
    Interrupt,
    /// SIGTERM: there is time to stop well.
    #[cfg_attr(not(unix), expect(dead_code))]
    Terminate,
}

/// Gives a message at each SIGINT or SIGTERM from now on, which then no longer end the process.
pub(crate) fn on_stop() -> io::Result<Receiver<Signal>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut next = runtime.block_on(async { listen() })?;
    let (tell, told) = mpsc::channel();
    let pass_on = move || while tell.send(runtime.block_on(next())).is_ok() {};
    thread::Builder::new().name("signals".into()).spawn(pass_on)?;
    Ok(told)
}

#[cfg(unix)]
fn listen() -> io::Result<impl AsyncFnMut() -> Signal> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => Signal::Interrupt,
            _ = terminate.recv() => Signal::Terminate,
        }
    })
}

#[cfg(not(unix))]
fn listen() -> io::Result<impl AsyncFnMut() -> Signal> {
    Ok(async || {
        let _ = tokio::signal::ctrl_c().await;
        Signal::Interrupt
    })
}
