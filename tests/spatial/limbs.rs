use crate::body::spine;
use crate::common::*;

#[test]
fn a_faulty_limb_is_refused_at_the_key_that_is_wrong() {
    let fault = |middle: &str, end: &str, hinge: i32| {
        let text = format!(
            "output = 'idle'\n[[controls]]\ntype = 'two_bone_ik'\noffset = [0, 0, 0]\n\
             start = 'hips'\nmiddle = '{middle}'\nend = '{end}'\nhinge = [{hinge}, 0, 0]"
        );
        refusal(&spine([turned("idle", &[])]), &text)
    };
    assert_eq!(fault("hips", "head", 1), "line 6, column 10: joint `hips` is not below `hips`");
    assert_eq!(fault("chest", "leg", 1), "line 7, column 7: joint `leg` is not below `chest`");
    assert_eq!(fault("chest", "head", 0), "line 8, column 9: `hinge` has no length");
}
