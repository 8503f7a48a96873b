//! Flips and moves along the board's lines, for a position in each lane of a vector.

use flipside_rules::INNER_COLUMNS;

use crate::instructions::Lanes;

/// The discs that flip when the mover places `disc`.
#[inline(always)]
pub(crate) fn flips<L: Lanes>(mover: L, opponent: L, disc: L) -> L {
    let inner = opponent & opponent.all(INNER_COLUMNS);
    flips_along(1, mover, inner, disc)
        | flips_along(7, mover, inner, disc)
        | flips_along(8, mover, opponent, disc)
        | flips_along(9, mover, inner, disc)
}

/// The empty squares from which the mover would flip something.
#[inline(always)]
pub(crate) fn moves<L: Lanes>(mover: L, opponent: L) -> L {
    let inner = opponent & opponent.all(INNER_COLUMNS);
    let beyond = beyond_runs(1, mover, inner)
        | beyond_runs(7, mover, inner)
        | beyond_runs(8, mover, opponent)
        | beyond_runs(9, mover, inner);
    beyond & !(mover | opponent)
}

/// These squares and all that touch them.
#[inline(always)]
pub(crate) fn around<L: Lanes>(squares: L) -> L {
    let row = squares
        | squares.up(1) & squares.all(0xfefe_fefe_fefe_fefe)
        | squares.down(1) & squares.all(0x7f7f_7f7f_7f7f_7f7f);
    row | row.up(8) | row.down(8)
}

#[inline(always)]
fn flips_along<L: Lanes>(step: u32, mover: L, passable: L, disc: L) -> L {
    let (rising, falling) = runs(step, disc, passable);
    rising.only_if(rising & mover.down(step)) | falling.only_if(falling & mover.up(step))
}

#[inline(always)]
fn beyond_runs<L: Lanes>(step: u32, from: L, passable: L) -> L {
    let (rising, falling) = runs(step, from, passable);
    rising.up(step) | falling.down(step)
}

/// The `passable` discs that an unbroken run joins to `from`, towards h8 and towards a1.
#[inline(always)]
fn runs<L: Lanes>(step: u32, from: L, passable: L) -> (L, L) {
    // A run is at most six long: two single steps and two double ones.
    let pairs = passable & passable.up(step);
    let (mut rising, mut falling) = (passable & from.up(step), passable & from.down(step));
    if step == 1 {
        // Along a row, a carry runs the whole way.
        rising = passable & !passable.plus(rising);
    } else {
        rising = rising | passable & rising.up(step);
        rising = rising | pairs & rising.up(2 * step);
        rising = rising | pairs & rising.up(2 * step);
    }
    falling = falling | passable & falling.down(step);
    falling = falling | pairs.down(step) & falling.down(2 * step);
    falling = falling | pairs.down(step) & falling.down(2 * step);
    (rising, falling)
}
