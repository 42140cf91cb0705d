//! `oyster edit`

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};
use clap::Args;
use url::Url;

use super::input::{Labels, ModelAndData};
use super::{output::say, settings::Settings};
use crate::web::{Session, Storage, serve};

/// Edit a model by pointing, on a local web page
///
/// Saving writes the model file, and new labels to the feedback table. Ctrl-C stops the editor.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster edit model.pl fixtures/library --port 8080")]
pub struct Edit {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The user to show first
    #[arg(long)]
    user: Option<String>,
    #[command(flatten)]
    input: ModelAndData,
    #[command(flatten)]
    settings: Settings,
}

impl Edit {
    pub fn run(self) -> Result<()> {
        let (data, port) = (&self.input.data, self.port.unwrap_or(0));
        let files = data.files()?;
        let feedback = files.feedback.or_else(|| Some(data.folder.as_ref()?.join("feedback.tsv")));
        let storage = Storage::new(
            self.input.model.clone(),
            feedback.filter(|path| path.as_os_str() != "-"),
            files.reading,
        );
        let (model, dataset) = self.input.read_with_queries(Labels::Optional)?;
        self.user
            .iter()
            .filter(|user| dataset.labels(user).is_empty())
            .try_for_each(|user| model.user(user).map(drop))?;
        let session = Session::new(dataset, model, self.settings.learner()?, storage);

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        let mut page = Url::parse(&format!("http://{}/", listener.local_addr()?))?;
        self.user.iter().for_each(|user| _ = page.query_pairs_mut().append_pair("user", user));
        say!("The editor is at {page}");
        Ok(serve(listener, session)?)
    }
}
