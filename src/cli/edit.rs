//! `oyster edit`

use anyhow::{Context, Result};
use clap::Args;
use url::Url;

use super::input::{Labels, ModelAndData};
use super::output::say;
use crate::learn::Settings;
use crate::web::{Server, Session, Storage};

/// Edit a model by pointing, on a local web page
///
/// Open the address that it prints; it holds a token, without which the editor does not answer.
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
        let (data, port) =
            (&self.input.data.for_models([&self.input.model])?, self.port.unwrap_or(0));
        let files = data.files()?;
        let feedback = files.feedback.or_else(|| Some(data.dataset_folder()?.join("feedback.tsv")));
        let feedback = feedback.as_deref().filter(|&path| path != "-");
        let storage = Storage::new(&self.input.model, feedback, files.reading)?;
        let dataset = data.read_with_queries(Labels::Optional)?;
        let model = data.model(storage.model_file(), &dataset)?;
        let session = Session::new(dataset, model, self.settings.learner()?, storage);
        self.user.iter().try_for_each(|user| session.verify_user(user))?;

        let server = Server::bind(port).with_context(|| format!("cannot listen on port {port}"))?;
        let mut page = Url::parse(&server.address())?;
        self.user.iter().for_each(|user| _ = page.query_pairs_mut().append_pair("user", user));
        say!("The editor is at {page}");
        Ok(server.serve(session)?)
    }
}
