//! Guilds, and invitations.

use tickwarden_api::lobby::{GuildChanges, GuildRequest, GuildRole};

use super::*;

on_every_store!(
    a_name_is_one_guilds_even_when_two_found_it_at_once,
    each_role_may_do_only_its_own_part,
    an_invitation_lapses_with_its_senders_right_to_send_it,
    races_leave_a_guild_with_one_leader_and_no_more_than_its_size,
    the_lead_passes_to_an_officer_and_the_last_to_leave_frees_the_name,
    members_see_who_is_here_and_invite_each_other_to_a_party,
    guilds_are_ranked_by_what_everybody_may_know_of_their_members,
);

pub(super) fn found(name: &str) -> Action {
    Action::FoundGuild(GuildRequest { name: name.into(), ..Default::default() })
}

impl Hall {
    fn accept(&self, id: &str) -> Result<()> {
        self.act(id, Action::Accept(self.me(id).invitations.remove(0).id))
    }

    /// The first leads it. Returns its id.
    pub(super) fn guild_of(&self, name: &str, members: &[&String]) -> String {
        self.act(members[0], found(name)).unwrap();
        for id in &members[1..] {
            self.act(members[0], Action::InviteToGuild((*id).clone()))
                .and_then(|()| self.accept(id))
                .unwrap();
        }
        self.me(members[0]).player.guild.unwrap().id
    }

    fn roles(&self, guild: &str) -> Vec<GuildRole> {
        self.lobby.guild("", guild).unwrap().members.iter().map(|member| member.role).collect()
    }

    /// Each on a thread and a center of its own. Returns how many were done.
    fn race(&self, actions: &[(&String, Action)]) -> usize {
        let (lobby, now) = (self.lobby(), self.now);
        let deeds: Vec<_> =
            actions.iter().map(|(id, it)| (self.session(id), Deed::Act(it.clone()))).collect();
        std::thread::scope(|scope| {
            let each = deeds.iter().map(|(session, deed)| {
                scope.spawn(move || {
                    lobby.carry_out(now, "center", &[(session, deed)]).unwrap()[0].is_ok()
                })
            });
            each.collect::<Vec<_>>().into_iter().map(|it| usize::from(it.join().unwrap())).sum()
        })
    }
}

fn a_name_is_one_guilds_even_when_two_found_it_at_once(kind: Kind) {
    let (hall, [a, b, c, d]) = Hall::with_guests(kind, ["A"; 4]);
    assert_eq!(
        hall.race(&[(&a, found("<Owls>")), (&b, found(" <OWLS> ")), (&c, found("<o wls>"))]),
        1
    );
    for name in ["", "a\nb", &"x".repeat(MAX_NAME_CHARS + 1)] {
        assert!(refusal(hall.act(&d, found(name))).starts_with("name: "));
    }
    let description = Some("x".repeat(MAX_DESCRIPTION_CHARS + 1));
    let wordy =
        Action::FoundGuild(GuildRequest { name: "Long".into(), description, is_open: None });
    assert!(refusal(hall.act(&d, wordy)).starts_with("description: "));
    assert_eq!(
        ["<ow", "<owls>", "owl"].map(|it| hall.lobby.guilds(Some(it)).unwrap().guilds.len()),
        [1, 1, 0]
    );
}

fn each_role_may_do_only_its_own_part(kind: Kind) {
    let (hall, [leader, officer, peer, member, outsider]) = Hall::with_guests(kind, ["A"; 5]);
    let guild = hall.guild_of("Owls", &[&leader, &officer, &peer, &member]);
    [&officer, &peer].into_iter().for_each(|id| {
        hall.act(&leader, Action::GiveRole(id.clone(), GuildRole::Officer)).unwrap()
    });
    let open = Action::ChangeGuild(GuildChanges { is_open: Some(true), description: None });
    for (id, action) in [
        (&outsider, Action::JoinGuild(guild.clone())),
        (&outsider, Action::RemoveGuildMember(member.clone())),
        (&outsider, Action::InviteToParty(member.clone())),
        (&member, Action::InviteToGuild(outsider.clone())),
        (&member, Action::InviteToParty(outsider.clone())),
        (&member, Action::RemoveGuildMember(officer.clone())),
        (&officer, Action::RemoveGuildMember(peer.clone())),
        (&officer, Action::RemoveGuildMember(leader.clone())),
        (&officer, Action::GiveRole(member.clone(), GuildRole::Officer)),
        (&officer, Action::DisbandGuild),
        (&officer, open.clone()),
    ] {
        assert!(matches!(hall.act(id, action.clone()), Err(Error::Forbidden(_))), "{action:?}");
    }
    assert!(
        refusal(hall.act(&leader, Action::GiveRole(leader.clone(), GuildRole::Member)))
            .contains("needs a leader")
    );
    hall.act(&leader, open)
        .and(hall.act(&officer, Action::RemoveGuildMember(member.clone())))
        .unwrap();
    assert_eq!(
        [&outsider, &member].map(|id| hall.act(id, Action::JoinGuild(guild.clone())).is_ok()),
        [true, false]
    );
    hall.act(&leader, Action::DisbandGuild).unwrap();
    let me = hall.me(&outsider);
    assert_eq!(
        (me.player.guild, &me.notice.unwrap()[..]),
        (None, "The guild Owls was disbanded by its leader.")
    );
}

fn an_invitation_lapses_with_its_senders_right_to_send_it(kind: Kind) {
    let (mut hall, [leader, officer, invitee]) = Hall::with_guests(kind, ["A", "Olga", "C"]);
    hall.guild_of("Owls", &[&leader, &officer]);
    hall.act(&leader, Action::GiveRole(officer.clone(), GuildRole::Officer)).unwrap();
    let invite = |hall: &Hall, by| hall.act(by, Action::InviteToGuild(invitee.clone()));
    invite(&hall, &officer)
        .and(hall.act(&leader, Action::RemoveGuildMember(officer.clone())))
        .unwrap();
    assert!(refusal(hall.accept(&invitee)).ends_with("Olga is not an officer any more"));
    assert_eq!(refusal(invite(&hall, &officer)), "you are in no guild");

    invite(&hall, &leader).unwrap();
    assert_eq!(hall.me(&invitee).invitations.len(), 1);
    hall.pass(GUILD_INVITATION_LIFETIME);
    assert!(hall.me(&invitee).invitations.is_empty());
    hall.act(&invitee, Action::Mute(leader.clone(), true)).and(invite(&hall, &leader)).unwrap();
    assert!(hall.me(&invitee).invitations.is_empty());
}

fn races_leave_a_guild_with_one_leader_and_no_more_than_its_size(kind: Kind) {
    let (hall, ids) = Hall::with_guests(kind, ["A"; MAX_GUILD_SIZE + 3]);
    let [leader, b, c, rest @ ..] = &ids;
    let guild = hall.guild_of("Owls", &[leader, b, c]);
    let crown = |id: &String| (leader, Action::GiveRole(id.clone(), GuildRole::Leader));
    let heir = (leader, Action::RemoveGuildMember(b.clone()));
    hall.act(leader, Action::ChangeGuild(GuildChanges { is_open: Some(true), description: None }))
        .unwrap();
    let join = |id| (id, Action::JoinGuild(guild.clone()));
    rest[4..].iter().map(join).for_each(|(id, action)| hall.act(id, action).unwrap());
    assert_eq!(hall.race(&rest[..4].iter().map(join).collect::<Vec<_>>()), 1);
    assert_eq!(hall.roles(&guild).len(), MAX_GUILD_SIZE);
    hall.race(&[crown(b), crown(c), heir]);
    assert_eq!(hall.roles(&guild).iter().filter(|&&role| role == GuildRole::Leader).count(), 1);
}

fn the_lead_passes_to_an_officer_and_the_last_to_leave_frees_the_name(kind: Kind) {
    let (hall, [a, b, c, d]) = Hall::with_guests(kind, ["A"; 4]);
    let guild = hall.guild_of("Owls", &[&a, &b, &c, &d]);
    hall.act(&a, Action::GiveRole(c.clone(), GuildRole::Officer)).unwrap();
    let leave = |id: &String| hall.act(id, Action::RemoveGuildMember(id.clone())).unwrap();
    leave(&a);
    assert_eq!(hall.roles(&guild), [GuildRole::Member, GuildRole::Leader, GuildRole::Member]);
    hall.lobby.delete_account(hall.now, &c).unwrap();
    assert_eq!(
        [&b, &d].map(|id| hall.me(id).guild_role),
        [Some(GuildRole::Leader), Some(GuildRole::Member)]
    );
    [&b, &d].into_iter().for_each(leave);
    assert!(hall.lobby.guild("", &guild).is_err());
    hall.act(&a, found("Owls")).unwrap();
}

fn members_see_who_is_here_and_invite_each_other_to_a_party(kind: Kind) {
    let (hall, [a, b, c]) = Hall::with_guests(kind, ["A", "B", "C"]);
    let guild = hall.guild_of("Owls", &[&a, &b, &c]);
    hall.carry_out(&c, Deed::Leave).unwrap();
    let presence = |viewer| -> Vec<_> {
        hall.lobby.guild(viewer, &guild).unwrap().members.iter().map(|it| it.is_here).collect()
    };
    assert_eq!(
        [presence(&b), presence("stranger")],
        [vec![Some(true), Some(true), Some(false)], vec![None; 3]]
    );

    [&b, &c].into_iter().for_each(|id| hall.act(&a, Action::InviteToParty(id.clone())).unwrap());
    let code = hall.me(&a).party.unwrap().code;
    assert!(!json!(hall.me(&b)).to_string().contains(&code));
    hall.act(&a, Action::RemoveGuildMember(c.clone())).unwrap();
    assert!(refusal(hall.accept(&c)).contains("not in the same guild"));
    hall.accept(&b).unwrap();
    assert_eq!(hall.me(&b).party.map(|it| (it.code, it.members.len())), Some((code, 2)));
}

fn guilds_are_ranked_by_what_everybody_may_know_of_their_members(kind: Kind) {
    let (mut hall, ids) =
        Hall::with_rules(kind, "progression.experience.min_played_s = 0", ["A", "B"]);
    let id = hall.queue_up(&[&ids[0], &ids[1]], "1v1");
    for (player, name) in hall.players_of(&id).iter().zip(["Losers", "Winners"]) {
        hall.guild_of(name, &[player]);
    }
    hall.close(&id, &[]);
    hall.judge(&verdict([2, 1]));
    let ranking = |hall: &Hall| -> Vec<_> {
        hall.lobby
            .guilds(None)
            .unwrap()
            .guilds
            .into_iter()
            .map(|it| (it.experience, it.name))
            .collect()
    };
    assert!(ranking(&hall).iter().all(|&(experience, _)| experience == 0));
    hall.pass(Duration::from_secs(120));
    assert_eq!(ranking(&hall), [(100, "Winners".into()), (40, "Losers".into())]);
}
