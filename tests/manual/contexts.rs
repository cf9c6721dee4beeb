//! What each block of TOML in the manual takes for granted.

use Context::{After, File, Imports, Script};

pub enum Context {
    /// After these keys it is a whole graph for the made-up rig, and gets no warning.
    After(&'static str),
    /// It shows this graph file of the workspace.
    File(&'static str),
    /// It is a whole graph that reads `hero.glb`, `run.fbx` and `capture.bvh`.
    Imports,
    /// The command's tests run it.
    Script,
}

const GAITS: &str =
    "output = { type = 'blend', sync = 'feet', inputs = [{ pose = 'Walk_Loop' }, { pose = 'Jog_Fwd_Loop' }] }";

/// A page, some text that tells the block from the page's others, and its context.
pub const CONTEXTS: &[(&str, &str, Context)] = &[
    ("README.md", "[nodes.body]", File("examples/stick/stick.toml")),
    ("docs/assets.md", "[[import]]", Imports),
    ("docs/chains.md", "trail", After("output = 'Idle'")),
    ("docs/chains.md", "spline", After("output = 'Idle'")),
    ("docs/command-line.md", "[[steps]]", Script),
    ("docs/controls.md", "holding", After("output = 'Idle'\nparameters = { handle = 'vec3', holding = true }")),
    ("docs/controls.md", "for_each", After("output = 'Idle'\nparameters = { handle = 'vec3', right_handed = true }")),
    (
        "docs/expressions.md",
        "[nodes.body]",
        After("output = 'body'\nparameters = { velocity = 'vec3', weapon.values = ['rifle'] }"),
    ),
    ("docs/expressions.md", "[[emit]]", After("output = 'Idle'")),
    ("docs/graphs.md", "[parameters]", After("output = 'Idle'")),
    ("docs/graphs.md", "[nodes.mood]", After("output = 'mood'\nparameters = { fear = 0.5 }")),
    (
        "docs/graphs.md",
        "[nodes.body]",
        After("output = 'body'\nnodes.move.clip = 'Run'\nparameters = { reloading = true, pain = 1.0 }"),
    ),
    ("docs/ground.md", "lock", After("output = 'Idle'")),
    ("docs/ground.md", "conform", After("output = 'Idle'\nparameters = { dead = true }")),
    ("docs/ground.md", "[expressions]", After("output = 'Idle'")),
    ("docs/ik.md", "Head", After("output = 'Idle'\nparameters = { interest = 'vec3' }")),
    ("docs/ik.md", "Aerial", After("output = 'Idle'")),
    ("docs/ik.md", "chain_ik", After("output = 'Idle'\nparameters = { interest = 'vec3' }")),
    ("docs/joints.md", "aerial_1", After("output = 'Idle'\nparameters = { nod = 9.0 }")),
    ("docs/joints.md", "twist", After("output = 'Idle'")),
    ("docs/joints.md", "turret", After("output = 'Idle'\nparameters = { enemy = 'vec3', firing = false }")),
    (
        "docs/joints.md",
        "recipe",
        After("output = 'Idle'\nparameters = { steer = 0.0, speed = 0.0, turn = 0.0, damage = 0.0 }"),
    ),
    ("docs/level-of-detail.md", "[[levels]]", After("output = 'Idle'")),
    ("docs/recipes.md", "directional", After("")),
    ("docs/recipes.md", "[recipes.limp]", After("")),
    ("docs/sockets.md", "[sockets]", After("output = 'Idle'")),
    ("docs/sockets.md", "[sweeps.blade]", After("output = 'Sword_Attack'\nsockets.sword.joint = 'DEF-hand.R'")),
    ("docs/spatial.md", "blend_2d", After("")),
    ("docs/spatial.md", "[masks.upper]", After("")),
    ("docs/spatial.md", "aim_offset", After("")),
    ("docs/spatial.md", "mirror", After("")),
    ("docs/states.md", "[nodes.posture]", After("output = 'posture'\nparameters = { crouched = false }")),
    (
        "docs/states.md",
        "[nodes.body]",
        After("output = 'body'\nnodes.move.clip = 'Run'\nparameters = { jump = true, landed = true }"),
    ),
    ("docs/states.md", "[nodes.idle]", After("output = 'idle'")),
    ("docs/states.md", "[nodes.upper]", After("output = 'upper'\nnodes.aim.clip = 'Idle'")),
    ("docs/time.md", "[nodes.attack]", After("output = 'attack'\nparameters = { attack_speed = 1.0 }")),
    ("docs/time.md", "[groups.feet]", After(GAITS)),
    ("docs/time.md", "[clips.Sword_Attack]", After("output = 'Sword_Attack'")),
    ("docs/time.md", "root_joint", After("output = 'Idle'")),
    ("docs/time.md", "[clips.Walk_Loop.curves]", After("output = 'Walk_Loop'")),
    ("docs/time.md", "[sets]", After("output = { type = 'slot', base = 'idle', actions = ['attack'] }")),
    ("docs/tutorial.md", "[nodes.move]", File("examples/tutorial/hero.toml")),
    ("docs/tutorial.md", "steps = ", Script),
];
