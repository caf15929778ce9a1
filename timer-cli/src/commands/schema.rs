//! `qtn schema`

use clap::Args;

use crate::data::Declared;
use crate::json_schema::json_schema;
use crate::output::{Output, Status};
use crate::project::Declarations;

#[derive(Args)]
#[command(after_help = "\
Example:
  qtn schema qtn > data/game.schema.json

Then name it at the top of each data file:
  TOML   #:schema ./game.schema.json
  YAML   # yaml-language-server: $schema=./game.schema.json
  JSON   \"$schema\": \"./game.schema.json\",")]
pub(crate) struct Schema {
    #[command(flatten)]
    declarations: Declarations,
}

impl Schema {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let declared = Declared::load(&self.declarations, output)?;
        output.json(&json_schema(&declared.prototypes));
        Ok(())
    }
}
