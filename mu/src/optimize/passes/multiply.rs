//! Strength reduction: turns a product with a constant into shifts and a sum, where x86 does those sooner.
//!
//! ```text
//! v1 = multiply v0, 31    =>    v2 = shift-left v0, 5
//!                               v1 = subtract v2, v0
//! ```
//!
//! Both are equal modulo 2^32. Folding would undo some of this, so it runs after all folding.

use crate::optimize::ir::{Function, LARGEST_SCALE, Op, Value};

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    for value in function.all_values() {
        if let Some((doubled, 1)) = function.made_with_constant(value, Op::ShiftLeft)
            && function.users(value).all(|(user, _)| function.made_with_constant(user, Op::Add).is_some())
        {
            // One `lea` then does both sums.
            function.rewrite(value, Op::Add, &[doubled, doubled]);
            has_changed = true;
        } else if let Some((factor, number)) = function.made_with_constant(value, Op::Multiply)
            && let Some(recipe) = Recipe::of(number)
        {
            expand(function, value, factor, recipe);
            has_changed = true;
        }
    }
    has_changed
}

/// `((x << first_shift) op x) << last_shift`
struct Recipe {
    first_shift: i32,
    op: Op,
    last_shift: i32,
}

impl Recipe {
    fn of(number: i32) -> Option<Self> {
        if number <= 0 || number.count_ones() == 1 {
            return None;
        }
        let last_shift = number.trailing_zeros().cast_signed();
        let odd = (number >> last_shift).cast_unsigned();
        let (op, power) = if (odd - 1).is_power_of_two() { (Op::Add, odd - 1) } else { (Op::Subtract, odd + 1) };
        let recipe = Recipe { first_shift: power.ilog2().cast_signed(), op, last_shift };
        // Two instructions are sooner than a product, and three are not.
        (power.is_power_of_two() && (last_shift == 0 || recipe.starts_with_lea())).then_some(recipe)
    }

    /// One `lea` multiplies by 3, 5 or 9.
    fn starts_with_lea(&self) -> bool {
        self.op == Op::Add && self.first_shift <= LARGEST_SCALE
    }
}

fn expand(function: &mut Function, product: Value, factor: Value, recipe: Recipe) {
    if recipe.first_shift > LARGEST_SCALE
        && let Some((sum, addend)) = only_sum(function, product)
    {
        // In `hash * 31 + x`, the shift need not wait for the other two steps.
        let rest = function.insert_before(sum, recipe.op, &[addend, factor]);
        let shifted = function.shifted(factor, recipe.first_shift, sum);
        function.rewrite(sum, Op::Add, &[shifted, rest]);
        function.remove(product);
        return;
    }
    let shifted = function.shifted(factor, recipe.first_shift, product);
    let odd_product = function.insert_before(product, recipe.op, &[shifted, factor]);
    let result = function.shifted(odd_product, recipe.last_shift, product);
    function.replace(product, result);
}

/// The sum in the same block that is a value's only use, and its other operand, unless that is a constant.
fn only_sum(function: &Function, value: Value) -> Option<(Value, Value)> {
    let (sum, index) = function.only_user(value)?;
    if function.op(sum) != Op::Add || function.home(sum) != function.home(value) {
        return None;
    }
    let addend = function.operand(sum, 1 - index);
    function.as_constant(addend).is_none().then_some((sum, addend))
}
