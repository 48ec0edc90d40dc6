use anyhow::Result;
use tickwarden_api::{Backlog, FleetStatus, LostServer, MemberView, ServerView};

use crate::flags;
use crate::output::{Exit, Output};
use crate::result_text::word;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    pub(crate) output: Output,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let status = args.center.client()?.get_status()?;
    args.output.answer(&status, || lines(&status))?;
    Ok(if status.problems.is_empty() { Exit::Done } else { Exit::CheckFailed })
}

fn lines(status: &FleetStatus) -> Vec<String> {
    let mut lines = vec![format!("Centers: {}", status.centers.len())];
    lines.extend(status.centers.iter().map(member));
    lines.push(format!("Battle servers: {}", status.battle_servers.len()));
    lines.extend(status.battle_servers.iter().map(battle_server));
    lines.push(format!("Check servers: {}", status.check_servers.len()));
    lines.extend(status.check_servers.iter().map(member));
    if !status.lost_servers.is_empty() {
        lines.push(format!("Lost servers: {}", status.lost_servers.len()));
        lines.extend(status.lost_servers.iter().map(lost_server));
    }
    lines.push(format!("Results waiting: {}", backlog(status.check_backlog)));
    lines.extend([format!("Webhooks waiting: {}", backlog(status.webhook_backlog)), String::new()]);
    lines.extend(status.problems.iter().map(|problem| format!("Problem: {problem}.")));
    lines.extend(status.problems.is_empty().then(|| "All is well.".into()));
    lines
}

fn member(MemberView { id, version, host, workers, programs }: &MemberView) -> String {
    let host = host.as_ref().map_or(String::new(), |host| format!("  {host}"));
    let workers = workers.map_or(String::new(), |count| format!("  workers {count}"));
    match programs.len() {
        0 => format!("  {id}  {version}{workers}{host}"),
        count => format!("  {id}  {version}{workers}  programs {count}{host}"),
    }
}

fn battle_server(server: &ServerView) -> String {
    let ServerView { id, version, host, rooms, capacity, spool_bytes, .. } = server;
    let region = server.region.as_ref().map_or(String::new(), |region| format!(" in {region}"));
    let spool =
        if *spool_bytes > 0 { format!(", {spool_bytes} bytes spooled") } else { String::new() };
    format!(
        "  {id}  {version}  {:8}  rooms {rooms}/{capacity}  {host}{region}{spool}",
        word(&server.state)
    )
}

fn lost_server(LostServer { role, id, host, region, silent_ms }: &LostServer) -> String {
    let region = region.as_ref().map_or(String::new(), |region| format!(" in {region}"));
    format!("  {id}  {}  {host}{region}  silent for {} s", role.name(), silent_ms / 1000)
}

fn backlog(Backlog { count, oldest_ms }: Backlog) -> String {
    if count == 0 { "0".into() } else { format!("{count}, the oldest for {} s", oldest_ms / 1000) }
}
