//! Figures, with their signs, scales and units.

use super::*;

#[test]
fn a_changed_sign_scale_unit_number_or_date_is_rejected() {
    assert_all(
        Role::Statement,
        REJECTED,
        &[
            ("The mean is 5 degrees.", "The mean is -5 degrees."),
            ("The mean is −5 °C.", "The mean is 5 °C."),
            (
                "The bridge cost 657 billion kroner.",
                "The bridge cost 657 million kroner.",
            ),
            ("The bridge cost €657m.", "The bridge cost $657 million."),
            ("The dose is 20 g a day.", "The dose is 20 mg a day."),
            ("The dose is 20 mg a week.", "The dose is 20 mg per day."),
            (
                "The park covers 40 square miles.",
                "The park covers 40 km².",
            ),
            (
                "The rate rose by 5 percentage points.",
                "The rate rose by 5%.",
            ),
            ("Alfa has two schools.", "Alfa has three schools."),
            ("It has seven piers.", "It has 6 piers."),
            ("It cost 712 million.", "It cost 710 million."),
            ("It cost 65.7 million.", "It cost 657 million."),
            ("It is 1.234 m long.", "It is 1,234 m long."),
            ("The rate is 2e-5.", "The rate is 2e-4."),
            ("It needs version 3.1.1.", "It needs version 3.11."),
            (
                "It opened on 3 May 2020.",
                "Work ended on 3 April 2020, and tests on 9 May 2020.",
            ),
            ("It opened in 2019.", "It opened in 2020."),
            ("It has 25 piers.", "It has many piers."),
            ("It opened in 2019.", "Abrió hace poco."),
        ],
    );
}

#[test]
fn an_area_and_a_minus_are_the_same_however_they_are_typed() {
    let cases = [
        ("The lake covers 100 km².", "The lake covers 100 km^2."),
        (
            "The lake covers 100 km².",
            "The lake covers 100 km 2 in spring.",
        ),
        (
            "The lake covers 100 square kilometres.",
            "The lake covers 100 km 2.",
        ),
        ("The lake holds 100 m^3.", "The lake holds 100 m³."),
        ("Output changed by −16.5 %.", "Output changed by -16.5%."),
        (
            "Output changed by -16.5%.",
            "Year: 2020; Output change: −16.5 %",
        ),
        (
            "Output changed by −16.5 % in 2020.",
            "Output changed in 2020 −16.5 %.",
        ),
        ("Output changed by –16.5%.", "Output changed [−16.5 %]."),
        ("Output changed by −16.5%.", "Output changed:−16.5\u{a0}%."),
        (
            "Output changed by −16.5%.",
            "Output changed to 1,375 −16.5 %.",
        ),
        (
            "The density is 100 per km².",
            "The density is 100/km 2 (dense).",
        ),
        ("Hall 1 has seats.", "Seats are in hall 1, he says."),
        (
            "The play opened, the new one.",
            "The new play opened on January 1, 2018.",
        ),
    ];
    assert_all(Role::Statement, SUPPORTED, &cases);
    let cases = [("The lake covers 100 km².", "The lake is 100 km long.")];
    assert_all(Role::Statement, REJECTED, &cases);
}

#[test]
fn a_reason_names_both_figures() {
    let passage = "The dose is 20 mg a day.";
    let verdict = check(
        &Candidate::new(Role::Statement, "The dose is 20 g.").citing([passage]),
        &Shown::new([passage]),
    );
    assert_eq!(
        verdict,
        Verdict::Rejected("gives 20 g, where its passages have 20 mg".into())
    );
}

#[test]
fn a_figure_may_be_spelled_converted_or_rounded() {
    assert_all(
        Role::Statement,
        SUPPORTED,
        &[
            ("It has 25 piers.", "It has twenty-five piers."),
            ("It has two hundred and six piers.", "It has 206 piers."),
            ("It took 1,000 cars.", "It took a thousand cars."),
            ("It cost 2.5 million.", "It cost two and a half million."),
            (
                "It cost 500,000 dollars.",
                "It cost half a million dollars.",
            ),
            ("It cost $657,000,000.", "It cost 657 million dollars."),
            (
                "The model has 7 billion weights.",
                "The model has 7B weights.",
            ),
            (
                "It takes 5 million to 10 million steps.",
                "It takes 5–10 million steps.",
            ),
            ("It is 1.5 km long.", "It is 1,500 metres long."),
            ("It cost about 700 million.", "It cost 710 million."),
            ("It took more than 300 cars.", "It took 312 cars."),
            ("It is the 3rd bridge.", "It is the third bridge."),
            ("It opened in the 1960s.", "It opened in 1961."),
            (
                "It opened on September 15, 2021.",
                "It opened on 15 September.",
            ),
            (
                "It opened on 15 September 2020.",
                "It opened on 15.09.2020.",
            ),
            (
                "It is one of the longest bridges.",
                "It is among the longest bridges.",
            ),
            ("The mean is minus 5 degrees.", "The mean is -5 °C."),
            (
                "Die Brücke ist 1.234,5 m lang.",
                "Die Brücke ist 1.234,5 Meter lang.",
            ),
            ("橋脚は25本。", "橋脚は２５本ある。"),
            (
                "Ingrid Dahl wrote in May 2021 that the pier is unsafe.",
                "I think that the pier is unsafe, she wrote.",
            ),
        ],
    );
}
