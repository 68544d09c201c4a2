// Talks to the server. Addresses are relative, and so carry the token.

export const NO_ANSWER = "The server does not answer. If it has stopped, run “sa web” again.";

/** The server's word that a session or a turn does not exist. */
export class NotFound extends Error {}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch("api/" + path, options).catch(() => {
    throw new Error(NO_ANSWER);
  });
  if (response.ok) return response;
  const isJSON = response.headers.get("Content-Type") === "application/json";
  /** @type {string} */
  const message = isJSON ? (await response.json()).error : (await response.text()).trim();
  const sentence = message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, ".");
  throw response.status === 404 ? new NotFound(sentence) : new Error(sentence);
}

/** @param {string} path @param {RequestInit} [options] */
export const ask = async (path, options) => (await request(path, options)).json();

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Names a session in an address. @param {Key} key */
export const pathOf = (key) => `${encodeURIComponent(key.source)}/${encodeURIComponent(key.session_id)}`;
