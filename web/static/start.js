// Starts the page, or says why it cannot.

import("./page.js")
  .then((page) => page.default())
  .catch((error) => {
    document.body.dataset.state = "error";
    document.body.textContent = `Eyelevel could not start (${error.message}). Reload the page, or try a newer browser. Saved drafts are untouched.`;
  });
