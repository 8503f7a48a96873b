//! The lines that lead away from each square.

/// Aligned so that a square's rays are one cache line.
#[repr(align(64))]
pub struct Rays(pub [[u64; 8]; 64]);

/// For each square, the squares in line with it: the rays whose index rises by 1, 7, 8 and 9, then
/// those whose index falls by as much.
pub static RAYS: Rays = {
    let steps = [(1, 0), (-1, 1), (0, 1), (1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1)];
    let mut rays = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let (square, direction) = (entry / 8, entry % 8);
        let (right, down) = steps[direction];
        let (mut column, mut row) = (square as i32 % 8 + right, square as i32 / 8 + down);
        while 0 <= column && column < 8 && 0 <= row && row < 8 {
            rays[square][direction] |= 1 << (row * 8 + column);
            column += right;
            row += down;
        }
        entry += 1;
    }
    Rays(rays)
};
