// Talks to the server. Addresses are relative, and so carry the token.

export const NO_ANSWER = "The server does not answer. If it has stopped, run “sa web” again.";

/** An error that the server sent. */
export class Refusal extends Error {}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch("api/" + path, options).catch(() => {
    throw new Error(NO_ANSWER);
  });
  if (response.ok) return response;
  const isJSON = response.headers.get("Content-Type") === "application/json";
  /** @type {string} */
  const message = isJSON ? (await response.json()).error : (await response.text()).trim();
  throw new Refusal(message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, "."));
}

/** @param {string} path @param {RequestInit} [options] */
export const ask = async (path, options) => (await request(path, options)).json();

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Names a session in an address. @param {Key} key */
export const pathOf = (key) => `${encodeURIComponent(key.source)}/${encodeURIComponent(key.session_id)}`;
