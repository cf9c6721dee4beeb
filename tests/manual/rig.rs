//! Made-up assets with the names that the manual uses.

use crate::common::{held, rig};
use throng::asset::Asset;

/// Each chain's parent, the offset of each of its joints from the last, and their names.
const CHAINS: &[(&str, [f32; 3], &str)] = &[
    ("root", [0.0, 0.5, 0.0], "Hips Spine Head Aerial"),
    ("Spine", [0.3, 0.0, 0.0], "LeftArm LeftForearm LeftHand hand_l finger_l"),
    ("Spine", [-0.3, 0.0, 0.0], "RightArm RightForearm RightHand hand_r finger_r"),
    ("Hips", [0.05, -0.15, 0.0], "LeftThigh LeftShin LeftFoot"),
    ("Hips", [-0.05, -0.15, 0.0], "RightThigh RightShin RightFoot"),
    ("Hips", [0.0, 0.0, -0.2], "Tail1 Tail2 TailTip"),
    ("root", [0.0, 0.3, 0.0], "DEF-spine.001 DEF-spine.002 DEF-neck DEF-head"),
    ("DEF-spine.002", [0.3, 0.0, 0.0], "DEF-upper_arm.L DEF-forearm.L DEF-hand.L"),
    ("DEF-spine.002", [-0.3, 0.0, 0.0], "DEF-upper_arm.R DEF-forearm.R DEF-hand.R"),
    ("root", [0.0, 0.2, 0.0], "aerial_1 aerial_2 aerial_3"),
    ("root", [0.0, 0.2, 0.5], "turret barrel"),
    ("root", [0.0, 0.0, 2.0], "bumper"),
    ("root", [1.0, 0.0, 1.0], "wheel_front_left"),
    ("root", [-1.0, 0.0, 1.0], "wheel_front_right"),
];

const CLIPS: &str = "Calm Crouch Crouch_Fwd_Loop Crouch_Idle_Loop Fall Fire Flinch Hit_Chest Idle Idle_Loop \
    Jog_Fwd_Loop Jump Limp Pistol_Aim_Down Pistol_Aim_Neutral Pistol_Aim_Up Pistol_Idle_Loop Pistol_Reload Punch_Jab \
    Reload Run Run_Back Strafe_Left Strafe_Right Stretch Sword_Attack Sword_Idle Tense Walk_Loop";

/// One rig with every joint and clip.
pub fn made_up() -> Asset {
    let mut joints = vec![("root", None, [0.0; 3])];
    for &(mut parent, offset, names) in CHAINS {
        for name in names.split(' ') {
            joints.push((name, Some(joints.iter().position(|joint| joint.0 == parent).unwrap()), offset));
            parent = name;
        }
    }
    rig(&joints, CLIPS.split(' ').map(|name| held(name, 0.0)))
}

/// A BVH file in which a person with the stick figure's joints stands still.
pub fn take(seconds: f32) -> String {
    let chain = |joints: &[(&str, &str)], children: &str| {
        joints.iter().rev().fold(children.to_owned(), |below, (name, offset)| {
            format!("JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 0\n{below}}}\n")
        })
    };
    let limb = |side: &str, parts: [&str; 3], top: &str, bone: &str| {
        let [start, middle, end] = parts.map(|part| format!("{side}{part}"));
        chain(&[(&start, top), (&middle, bone), (&end, bone)], "")
    };
    let (arm, leg) = (["Arm", "Forearm", "Hand"], ["Thigh", "Shin", "Foot"]);
    let arms = limb("Left", arm, "0.2 0.3 0", "0 -0.3 0") + &limb("Right", arm, "-0.2 0.3 0", "0 -0.3 0");
    let legs = limb("Left", leg, "0.1 0 0", "0 -0.45 0") + &limb("Right", leg, "-0.1 0 0", "0 -0.45 0");
    let trunk = chain(&[("Spine", "0 0.2 0")], &(chain(&[("Head", "0 0.4 0")], "") + &arms));
    format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n{trunk}{legs}}}\n\
        MOTION\nFrames: 2\nFrame Time: {seconds}\n0 0.9 0\n0 0.9 0\n"
    )
}
