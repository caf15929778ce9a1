//! `qtn conflicts`

use clap::Args;
use serde::Serialize;
use serde_json::json;
use timer_data::{Disagreement, Explained};
use timer_source::printable;

use crate::data::{Game, origin_json};
use crate::output::{BOLD, Output, Status, Streamed, counted, paint};

#[derive(Args)]
#[command(after_help = "\
Example:
  qtn conflicts qtn --data data --data mods/hard --data mods/loot

Exit status: 0 if the layers agree, 1 if they do not.")]
pub(crate) struct Conflicts {
    #[command(flatten)]
    game: Game,
}

/// The result as JSON.
#[derive(Serialize)]
struct Summary<C> {
    ok: bool,
    conflicts: C,
}

impl Conflicts {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        self.game.load(output, |loaded, _, output| self.print(loaded, output))
    }

    fn print(&self, loaded: &Explained<'_>, output: &mut Output) -> Result<(), Status> {
        let ok = loaded.disagreements().next().is_none();
        if output.is_json() {
            let conflicts = loaded.disagreements().map(|Disagreement { path, loser, winner }| {
                let [loser, winner] =
                    [loser, winner].map(|origin| origin_json(&origin, &self.game.data));
                json!({ "path": path, "loser": loser, "winner": winner })
            });
            output.json(&Summary { ok, conflicts: Streamed::new(conflicts) });
        } else {
            let mut count = 0;
            for Disagreement { path, loser, winner } in loaded.disagreements() {
                let [path, loser, winner] =
                    [path, loser.address, winner.address].map(|text| printable(&text));
                output.line(format!("{}: {winner} wins over {loser}", paint(BOLD, path)));
                count += 1;
            }
            output.line(counted(count, "conflict"));
        }
        if ok { Ok(()) } else { Err(Status::Failed) }
    }
}
