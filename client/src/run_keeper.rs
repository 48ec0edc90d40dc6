//! An offline run's I/O: its file, and the upload of its log.

use tickwarden_http::{ClientError, HttpClient};
use tickwarden_link::Time;
use tickwarden_sim_core::Simulation;

use crate::background_request::BackgroundRequest;
use crate::run_file::RunFile;
use crate::session::Session;
use crate::{Error, Options};

pub(crate) struct RunKeeper {
    file: Option<RunFile>,
    center: HttpClient,
    uploading: BackgroundRequest<Result<(), ClientError>>,
}

impl RunKeeper {
    /// Begins the session's run, from its file if it has one.
    pub(crate) fn open<S: Simulation>(
        session: &mut Session<S>,
        options: &Options,
    ) -> Result<Self, Error> {
        let center =
            options.center(&session.ticket.centers, &session.ticket.secret.route_pass())?;
        let opened =
            options.run_folder.as_ref().map(|folder| RunFile::open(folder, session.ticket.room));
        let (file, saved, has_surrendered) = match opened.transpose()? {
            Some((file, saved, has_surrendered)) => (Some(file), saved, has_surrendered),
            None => Default::default(),
        };
        session.begin_offline(&saved, has_surrendered)?;
        let mut keeper = Self { file, center, uploading: BackgroundRequest::IDLE };
        keeper.save(session).map(|()| keeper)
    }

    fn save<S: Simulation>(&mut self, session: &Session<S>) -> Result<(), Error> {
        let log = session.offline_log().unwrap_or_default();
        self.file.iter_mut().try_for_each(|file| file.save(log, session.has_surrendered()))
    }

    pub(crate) fn poll<S: Simulation>(
        &mut self,
        now: Time,
        session: &mut Session<S>,
    ) -> Result<(), Error> {
        self.save(session)?;
        if let Some(answer) = self.uploading.take() {
            session.take_upload_answer(now, answer)?;
        }
        if let Some((log, hash)) = session.next_upload(now) {
            let (center, id) = (self.center.clone(), session.ticket.match_id.clone());
            let sync = self.file.as_ref().map(RunFile::syncing);
            self.uploading = BackgroundRequest::start(move || {
                sync.into_iter().for_each(|sync| sync());
                center.upload_log(&id, &log, hash)
            });
        }
        Ok(())
    }

    /// Lets another client have the run.
    pub(crate) fn close<S: Simulation>(&mut self, session: &Session<S>) {
        // Only a surrender can be new, and nobody is left to tell of a failure.
        let _ = self.save(session);
        self.file = None;
    }
}
