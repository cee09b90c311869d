const UNREACHABLE = "SAVL is not answering. Check that it is still running.";

/** Fetch from the server. A failure's message is fit to show to the operator. */
export async function request(path, query = {}, options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const { problem } = await response.json().catch(() => ({}));
  throw new Error(problem ?? `That failed: ${response.statusText}.`);
}

export function post(path, message) {
  const headers = { "Content-Type": "application/json" };
  // Under the page's own referrer policy, a browser may give a post's origin as "null".
  const options = { method: "POST", headers, referrerPolicy: "same-origin" };
  return request(path, {}, { ...options, body: JSON.stringify(message) });
}

export const requestJson = async (path, query) => (await request(path, query)).json();
