"""Many-sorted first-order problems, and the languages in which provers read them."""
