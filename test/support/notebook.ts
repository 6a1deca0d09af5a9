/** A notebook as Jupyter saves it, with a plot of 40 KB. */
export const NOTEBOOK = `${JSON.stringify(
  {
    cells: [
      { cell_type: 'markdown', id: 'a', metadata: {}, source: ['# Sales (€)\n', '# %% [raw]'] },
      {
        cell_type: 'code',
        execution_count: 1,
        id: 'b',
        metadata: {},
        outputs: [
          { output_type: 'display_data', metadata: {}, data: { 'image/png': 'iVBO'.repeat(10_000) } },
        ],
        source: ['%matplotlib inline\n', 'def revenue(rows):\n', '    return sum(rows)\n', 'plot("a")'],
      },
      { cell_type: 'code', execution_count: 2, id: 'c', metadata: {}, outputs: [], source: 'print(1)' },
    ],
    metadata: { kernelspec: { language: 'python', name: 'python3' } },
    nbformat: 4,
    nbformat_minor: 5,
  },
  null,
  1,
)}\n`;
