const UNREACHABLE = "SAVL is not answering. Check that it is still running.";

/** Fetch from the server. A failure's message is fit to show to the operator. */
export async function request(path, query = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const { problem } = await response.json().catch(() => ({}));
  throw new Error(problem ?? `That failed: ${response.statusText}.`);
}

export const requestJson = async (path, query) => (await request(path, query)).json();
