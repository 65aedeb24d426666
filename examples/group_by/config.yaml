namespace: shop

aggregates:
  prices:
    total: {type: f64, operation: add}
    lowest: {type: f64, operation: min}
    highest: {type: f64, operation: max}
    sales: {type: u32, operation: add}

scatter:
  - {types: prices, operations: merge}
