//! The servers, and what waits for them to hear it.

use tickwarden_proto::limits::BATCH_TARGET_BYTES;
use tickwarden_proto::{Message, wire};

use crate::record::{Member, Server};
use crate::store::transaction::from_wire;
use crate::store::{Result, Transaction};

/// What a battle server is told of a room. A later one replaces any that it has yet to hear.
pub(crate) trait Mail: Message + Default {
    const KIND: &str;
    /// Its match, and the number by which the server says that it has heard it.
    fn label(&self) -> (&str, u32);
}

impl Mail for wire::Ruling {
    const KIND: &str = "ruling";

    fn label(&self) -> (&str, u32) {
        (&self.match_id, self.question)
    }
}

impl Mail for wire::Orders {
    const KIND: &str = "orders";

    fn label(&self) -> (&str, u32) {
        (&self.match_id, self.serial)
    }
}

fn mail_key<M: Mail>(server_id: &str, id: &str) -> String {
    format!("{}/{server_id}/{id}", M::KIND)
}

impl Transaction<'_> {
    pub(crate) fn servers(&self) -> Result<Vec<Server>> {
        self.all_json("server/")
    }

    pub(crate) fn server(&self, id: &str) -> Result<Option<Server>> {
        self.get_json(&format!("server/{id}"))
    }

    pub(crate) fn save_server(&mut self, server: &Server) {
        self.put_json(format!("server/{}", server.id), server);
    }

    pub(crate) fn remove_server(&mut self, id: &str) -> Result<()> {
        for prefix in [mail_key::<wire::Ruling>(id, ""), mail_key::<wire::Orders>(id, "")] {
            let keys =
                self.scan(prefix.clone(), 16).map(|entry| Ok(format!("{prefix}{}", entry?.0)));
            self.erase(keys.collect::<Result<Vec<_>>>()?);
        }
        self.erase([format!("server/{id}")]);
        Ok(())
    }

    /// Every region that a battle server has been in.
    pub(crate) fn regions(&self) -> Result<Vec<String>> {
        self.scan("region/".into(), 1024).map(|entry| Ok(entry?.0)).collect()
    }

    pub(crate) fn has_region(&self, name: &str) -> Result<bool> {
        Ok(self.get(&format!("region/{name}"))?.is_some())
    }

    pub(crate) fn save_region(&mut self, name: &str) {
        self.put(format!("region/{name}"), "");
    }

    pub(crate) fn members(&self) -> Result<Vec<Member>> {
        self.all_json("member/")
    }

    pub(crate) fn save_member(&mut self, member: &Member) {
        self.put_json(format!("member/{}", member.view.id), member);
    }

    pub(crate) fn remove_member(&mut self, id: &str) {
        self.erase([format!("member/{id}")]);
    }

    pub(crate) fn post<M: Mail>(&mut self, server_id: &str, mail: &M) {
        self.put_wire(mail_key::<M>(server_id, mail.label().0), mail);
        self.is_news = true;
    }

    pub(crate) fn mail<M: Mail>(&self, server_id: &str, id: &str) -> Result<Option<M>> {
        self.get_wire(&mail_key::<M>(server_id, id))
    }

    /// As much of a server's as one reply should hold.
    pub(crate) fn mail_for<M: Mail>(&self, server_id: &str) -> Result<Vec<M>> {
        let (mut all, mut bytes) = (Vec::new(), 0);
        for entry in self.scan(mail_key::<M>(server_id, ""), 8) {
            bytes += all.push_mut(from_wire::<M>(entry?.1)?).encoded_len();
            if bytes >= BATCH_TARGET_BYTES {
                break;
            }
        }
        Ok(all)
    }

    pub(crate) fn take_heard<M: Mail>(
        &mut self,
        server_id: &str,
        heard: &[wire::Heard],
    ) -> Result<()> {
        for wire::Heard { match_id, number } in heard {
            if self.mail::<M>(server_id, match_id)?.is_some_and(|mail| mail.label().1 == *number) {
                self.erase([mail_key::<M>(server_id, match_id)]);
                self.is_news = true;
            }
        }
        Ok(())
    }

    /// Takes back all that a server has yet to hear of a match.
    pub(crate) fn recall_mail(&mut self, server_id: &str, id: &str) {
        self.erase([
            mail_key::<wire::Ruling>(server_id, id),
            mail_key::<wire::Orders>(server_id, id),
        ]);
    }
}
