// Requests to the page's own server. They go one at a time, and each reply is handled before the next is sent.
let queue = Promise.resolve(), waiting = 0;

function post(name, body, handle) {
  waiting++;
  return (queue = queue.then(async () => {
    const reply = await fetch(`/${name}${location.search}`, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ trouble: "The server has stopped, or has a new address. The terminal says where your work is." }));
    waiting--;
    if (reply.trouble || name !== "state") $("#trouble").textContent = reply.trouble;
    handle(reply);
  }));
}
