use super::*;
use throng_core::ErrorKind;

#[test]
fn results_have_the_narrowest_type() {
    let cases = [
        ("weapon + 1", Type::Int),
        ("-on", Type::Int),
        ("clamp(weapon, 0, 2)", Type::Int),
        ("weapon / 1", Type::Float),
        ("weapon * 1.0", Type::Float),
        ("if(on, true, on)", Type::Bool),
        ("if(true, weapon, 0.5)", Type::Float),
        ("delay(table(weapon, [1, 2]), 0.2)", Type::Int),
        ("tween(weapon == weapon.rifle, 0.25)", Type::Float),
        ("hold(rotation, on)", Type::Quat),
    ];
    for (text, ty) in cases {
        assert_eq!(parse(text).unwrap().ty(), ty, "{text}");
    }
    assert_eq!(parse("on").unwrap().coerce(Type::Float).unwrap().ty(), Type::Float);
    assert_eq!(parse("x").unwrap().coerce(Type::Int).unwrap_err().to_string(), "expected an int, found a float");
}

#[test]
fn reads_take_bare_or_quoted_names() {
    let mut scope = Scope::default();
    Expr::parse("weight(body, 1) + pos( DEF-foot.L ) + curve('a, b') + time(\"é\") + time", &mut scope).unwrap();
    assert_eq!(scope.0, ["weight:body|1", "pos:DEF-foot.L", "curve:a, b", "time:é"]);
}

#[test]
fn errors_say_what_and_where() {
    let cases = [
        ("", 1, "expected a value, found the end"),
        ("x + * 2", 5, "expected a value, found `*`"),
        ("x y", 3, "expected an operator, found `y`"),
        ("x = 1", 3, "expected an operator, found `=`; compare with `==`"),
        ("min(x, 1", 9, "expected `,` or `)`, found the end"),
        ("0 < x < 1", 7, "comparisons do not chain; join them with `and`"),
        ("x * 1.5f", 5, "`1.5f` is not a number"),
        ("1e39", 1, "`1e39` is too large; numbers end at 3.4e38"),
        ("curve('a)", 7, "this quote is never closed"),
        ("pos(é) + abs(wepon)", 14, "there is no parameter `wepon`; did you mean `weapon`?"),
        ("smoth(x, 1)", 1, "there is no function `smoth`; did you mean `smooth`?"),
        ("v.w", 3, "this vec3 has no member `w`"),
        ("weapon.bow", 8, "this int has no member `bow`"),
        ("[1, 2]", 1, "expected 3 numbers for a vec3 or 4 for a quat, found 2"),
        ("on and x", 4, "`and` cannot take (bool, float); it takes (bool, bool)"),
        ("if(on, v, 1)", 1, "`if` cannot take (bool, vec3, int); it takes (bool, T, T)"),
        ("abs(x, y)", 1, "`abs` cannot take (float, float); it takes (number) or (vec3)"),
        ("table(x, [])", 1, "`table` cannot take (float, []); it takes (float, [T, …])"),
        ("heading(x)", 1, "expected a vec3, found a float"),
        ("band(x, [2, 1], 0)", 1, "`band` needs two or more bounds, from lowest to highest"),
    ];
    for (text, character, cause) in cases {
        assert_eq!(parse(text).unwrap_err().to_string(), format!("at character {character} of `{text}`: {cause}"));
    }
}

#[test]
fn a_long_text_is_quoted_around_the_fault() {
    let (before, after) = ("x + ".repeat(10), "+ x ".repeat(10));
    let error = parse(&format!("{before}{before}* x {after}")).unwrap_err();
    let expected = format!("at character 81 of `…{before}* x {}…`: expected a value, found `*`", &after[4..]);
    assert_eq!(error.to_string(), expected);
}

#[test]
fn size_and_depth_are_limited() {
    let nested = |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("-", ""), ("abs(", ")"), ("", "+x"), ("table(x,[", "])")] {
        assert!(Character::new(&nested(open, close, 60)).advance(0.01)[0] == 0.0);
        assert_eq!(parse(&nested(open, close, 10_000)).unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_eq!(Character::new(&nested("abs(", ")", 127)).set("x", [-1.0]).advance(0.01)[0], 1.0);
    assert_eq!(parse(&nested("(", &format!("{})", "+x".repeat(60)), 60)).unwrap_err().kind(), ErrorKind::Limit);
    let doubled = (0..64).try_fold(parse("x").unwrap(), |sum, _| Expr::call("+", vec![sum.clone(), sum]));
    assert_eq!(doubled.unwrap_err().to_string(), "the expression has more than 4096 parts");
}

#[test]
fn text_cut_anywhere_is_checked_without_a_panic() {
    let text = "if(not on && pos('é') >= 1.5e-3, [v.x, -.5, 2], table(weapon.rifle, [u, v])).y % 2";
    let accepted: Vec<usize> =
        text.char_indices().map(|(end, _)| end).filter(|&end| parse(&text[..end]).is_ok()).collect();
    assert_eq!(accepted, [".y % 2", " % 2", "% 2"].map(|rest| text.len() - rest.len()));
}

#[test]
fn common_inputs_need_no_instructions() {
    let listing = |text| {
        let character = Character::new(text);
        character.code.disassemble(character.operand)
    };
    assert_eq!(listing("2 * (1 + 0.5)"), "3");
    assert_eq!(listing("if(1 < 2, v.y, smooth(x, 1))"), "state[5]");
    assert_eq!(listing("[0, y, 0]"), "[0, state[1], 0, 0]");
    assert_eq!(listing("x / 3"), "state[0] / 3");
    assert_eq!(listing("1 - limit(x, 2)"), "r1 = state[0]; r2 = 2; r1 = limit(r1..r3) with local[0]; r0 = 1 - r1");
    assert_eq!(Character::new("1 / 4").operand, Operand::constant(0.25));
    assert_eq!(size_of::<Operand>(), 12);
}

#[test]
fn expressions_share_code_and_keep_their_own_state() {
    let (mut code, mut local_words) = (Code::default(), 0);
    let operands =
        ["integrate(2)", "integrate(x)", "x"].map(|text| code.compile(&parse(text).unwrap(), &mut local_words));
    let (state, registers) = (&mut vec![0; BASE + local_words], &mut vec![0.0; code.registers()]);
    state[0] = 5.0_f32.to_bits();
    let mut env = Env { state, base: BASE, dt: 0.5, advance: 0.5, time: 0.5, step: 1, seed: 0, snap: false, registers };
    assert_eq!(operands.map(|operand| code.scalar(operand, &mut env)), [1.0, 2.5, 5.0]);
}
