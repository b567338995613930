// Reads damaged bakes. Random damage would never get past a checksum, so the checksums are kept right.
#pragma once

#include <string_view>

namespace scree::test {

/// Bytes that start with a pack's signature are read as one. Any others are edits to the blocks of a sound
/// frame, of four bytes each: which block, a 16-bit place in it, and the byte to put there.
void read_bake(std::string_view bytes);
/// The same edits, to a state with the components and the types that version 2 added.
void read_bake_2(std::string_view edits);

}  // namespace scree::test
