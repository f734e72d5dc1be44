// The service worker. It keeps the site's own files, so that it opens with no network. Python is
// not here, since a browser stops a service worker that is idle. Lists and packs are in storage.js.
"use strict";
const PREFIX = `armybuilder ${registration.scope} `;
const CACHE = PREFIX + SITE.release;

// A release is kept whole, or not at all. A lasting file never changes, so it is fetched only once.
async function keepRelease() {
  const cache = await caches.open(CACHE);
  const keepLasting = async (file) => {
    const kept = await caches.match(file);
    return kept ? cache.put(file, kept) : cache.add(file);
  };
  // Some hosts redirect "page.html" to "page", and a browser refuses a kept redirection.
  const keepPage = async (file) => {
    const answer = await fetch(file, { cache: "reload" });
    const text = await answer.text();
    // While a release is being copied, a host may still send the page of the one before.
    if (!answer.ok || !text.includes(SITE.folder)) throw new Error(`the site has no ${file} of this release`);
    return cache.put(file, new Response(text, { headers: { "Content-Type": answer.headers.get("Content-Type") } }));
  };
  try {
    await Promise.all([...SITE.pages.map(keepPage), ...SITE.lasting.map(keepLasting)]);
  } catch (error) {
    await caches.delete(CACHE); // It would later pass for the release before.
    throw error;
  }
  await skipWaiting();
}

// The release before this one stays, for the tabs that still run it.
async function dropOldReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request) {
  const file = request.url.split(/[?#]/)[0].replace(/\/$/, "/index.html");
  return (await caches.match(file, { cacheName: CACHE })) ?? (await caches.match(file)) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(keepRelease()));
addEventListener("activate", (event) => event.waitUntil(dropOldReleases()));
addEventListener("fetch", (event) => {
  const path = event.request.url.slice(registration.scope.length);
  if (event.request.method === "GET" && event.request.url.startsWith(registration.scope) && !path.startsWith("games/")) event.respondWith(answer(event.request));
});
