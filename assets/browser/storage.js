// Storage that lasts as long as the tab. A large value goes to IndexedDB, which outlives the tab,
// so it is encrypted with a key that is only in sessionStorage.

const sessionStorage = (window.wordlabStorage ??= openStorage());
const MAX_PLAIN_LENGTH = 500_000;
const RECORD_LIFETIME_MS = 7 * 24 * 3600 * 1000; // after which the record of a closed tab is deleted
const PAGE_ID = (window.wordlabPageId ??= `${Date.now()}-${Math.random()}`);
const latestWrites = (window.wordlabLatestWrites ??= {});

/** Embedded frames would share one storage, and a browser may deny it. They get one in memory. */
function openStorage() {
  try {
    if (!new URLSearchParams(location.search).has("embed")) return window.sessionStorage;
  } catch {}
  return Object.create({
    getItem(name) { return this[name] ?? null; },
    setItem(name, value) { this[name] = value; },
    removeItem(name) { delete this[name]; },
  });
}

/** Resolve with the result of the request that `action` makes on the object store. */
function accessRecords(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("wordlab");
    opening.onupgradeneeded = () => opening.result.createObjectStore("records");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("records", "readwrite");
      const request = action(transaction.objectStore("records"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

function importKey(bytes) {
  return crypto.subtle.importKey("raw", Uint8Array.from(bytes), "AES-GCM", false, ["encrypt", "decrypt"]);
}

/** Store `text`, and return whether there was room. A short text is stored synchronously. */
async function saveItem(name, text) {
  const write = (latestWrites[name] = Symbol());
  try {
    const isPlain = text.length <= MAX_PLAIN_LENGTH || !crypto.subtle;
    const item = isPlain ? { text } : await saveRecord(text);
    if (latestWrites[name] === write) {
      removeItem(name);
      sessionStorage.setItem(name, JSON.stringify(item));
    } else {
      deleteRecord(item); // a later write or removal has overtaken this one
    }
    return true;
  } catch {
    return false;
  }
}

/** Every record has a new key, so a constant IV is safe. */
async function saveRecord(text) {
  const key = [...crypto.getRandomValues(new Uint8Array(32))];
  const algorithm = { name: "AES-GCM", iv: new Uint8Array(12) };
  const data = await crypto.subtle.encrypt(algorithm, await importKey(key), new TextEncoder().encode(text));
  const id = `${Date.now()}-${Math.random()}`;
  await accessRecords((records) => records.put(data, id));
  lockRecord(id);
  deleteExpiredRecords();
  return { id, key, pageId: PAGE_ID };
}

/** Return the stored text, or "" if there is none or it cannot be read. */
async function loadItem(name) {
  const item = JSON.parse(sessionStorage.getItem(name));
  if (!item?.id) return item?.text ?? "";
  try {
    const data = await accessRecords((records) => records.get(item.id));
    const algorithm = { name: "AES-GCM", iv: new Uint8Array(12) };
    return new TextDecoder().decode(await crypto.subtle.decrypt(algorithm, await importKey(item.key), data));
  } catch {
    return "";
  }
}

function removeItem(name) {
  delete latestWrites[name];
  deleteRecord(JSON.parse(sessionStorage.getItem(name)));
  sessionStorage.removeItem(name);
}

/** A duplicated tab inherits sessionStorage, so a record that another open page wrote must stay. */
async function deleteRecord(item) {
  if (item?.id && (item.pageId === PAGE_ID || !(await listLockedIds()).includes(item.id))) {
    await accessRecords((records) => records.delete(item.id));
  }
}

function lockRecord(id) {
  navigator.locks.request(id, () => new Promise(() => {})); // held until the page closes
}

async function listLockedIds() {
  return (await navigator.locks.query()).held.map((lock) => lock.name);
}

async function deleteExpiredRecords() {
  for (const id of await accessRecords((records) => records.getAllKeys())) {
    if (Date.now() - parseInt(id) > RECORD_LIFETIME_MS) await deleteRecord({ id });
  }
}
