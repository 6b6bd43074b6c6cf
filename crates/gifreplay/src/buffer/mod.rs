//! The rolling buffer: packing, eviction and the budget.
