// Shows a page that stands alone, such as the play view. One that has been kept needs no Python.

async function showAlone(address) {
  let answer = await keptAnswer(address);
  if (!answer?.isFresh) {
    const python = new Python();
    answer = await python.ask({ method: "GET", address });
    python.worker.terminate();
  }
  const text = answer.body && !isFile(answer) && textOf(answer);
  // The builder shows a fault, and saves a file. A file's text must never be taken for a page.
  if (!text || text.includes('<div id="page">')) return location.replace(linkTo(address));
  document.open();
  document.write(text);
  document.close();
}

showAlone(addressOf(location));
