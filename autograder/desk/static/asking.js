// Sends an action to the desk. Throws an Error whose message is for the user.
export async function ask(action, given, keepalive = false) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(`/do/${action}`, { method: "POST", headers, body: JSON.stringify(given), keepalive });
  } catch {
    throw new Error(document.body.dataset.offline);
  }
  if (response.ok) return response.json();
  if (response.status !== 409) throw new Error(await response.text());
  const newer = await response.json();
  throw Object.assign(new Error(newer.message), { newer });
}

// The cookie holds the token now, so it need not stay in the address bar.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(null, "", address);
