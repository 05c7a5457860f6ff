// Finds what is wrong with a form's files before they are sent. Sending them would look like a broken network,
// and so be tried again for ever.

/** `MAX_UPLOAD_BYTES` in web/forms. The server stops reading there, and its reply may be lost with the connection. */
const MAX_UPLOAD_BYTES = 8 * 1024 * 1024;

/**
 * @param {FormData} body
 * @returns {Promise<'upload-too-large' | 'file-changed' | undefined>} The name of one of the alert bar's messages.
 */
export async function findFileProblem(body) {
  const files = [...body.values()].filter((value) => value instanceof File);
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > MAX_UPLOAD_BYTES) return 'upload-too-large';
  try {
    // A browser refuses to read a file that has been edited or moved since it was chosen.
    await Promise.all(files.map((file) => file.arrayBuffer()));
    return undefined;
  } catch {
    return 'file-changed';
  }
}
