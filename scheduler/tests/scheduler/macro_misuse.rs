//! A misused macro points at the offending token.

#[test]
fn misuse_is_a_compile_error_at_the_offending_token() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/misuse/options.rs");
    cases.compile_fail("tests/misuse/misspelt_target.rs");
    // Most of this output is the compiler's own, and its wording changes with each release.
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("tests/misuse/wrong_types.rs");
    }
}
