//! Posing characters where there is no physics to wait for.

use throng::{CharacterId, Crowd, Result};

/// Evaluates some characters, hidden or not, with their controls that come after physics too.
pub fn evaluate(crowd: &mut Crowd, characters: &[CharacterId]) -> Result<()> {
    crowd.evaluate(characters)?;
    if crowd.graph().waits_for_physics() {
        crowd.evaluate_after_physics(characters, &vec![None; characters.len()])?;
    }
    Ok(())
}
