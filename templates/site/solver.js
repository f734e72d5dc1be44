// HiGHS, as solve/exact/highs_in_browser.py calls it.

let highs;

async function loadSolver(runtime) {
  highs ??= await (await import(`${runtime}highs.js`)).default({ locateFile: (file) => runtime + file });
}

function solve(asked, mustStop) {
  const { costs, low, high, bounds, starts, columns, factors, options } = JSON.parse(asked);
  const { variableType, callbackType } = highs.constants;
  const size = { numCols: costs.length, numRows: bounds.length };
  const program = {
    ...size,
    colCost: costs,
    colLower: low,
    colUpper: high,
    rowLower: bounds.map(() => -highs.infinity),
    rowUpper: bounds,
    matrix: { format: "csr", ...size, starts, indices: columns, values: factors },
    integrality: costs.map(() => variableType.integer),
  };
  const FEASIBLE = 2;
  return highs.withModel(program, (model) => {
    model.options.set(options);
    model.run({ [callbackType.mipInterrupt]: (event) => void (mustStop() && event.interrupt()) });
    const isFound = model.info.get("primal_solution_status") === FEASIBLE;
    return JSON.stringify([model.getModelStatus(), isFound ? [...model.getSolution().colValue] : null]);
  });
}
