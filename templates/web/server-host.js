// How the pages reach their routes under `serve`. The site has a `host` of its own, in site/host.js.
"use strict";
const host = {
  ask: (address, request) => fetch(address, request),
  // An address is that of a route, such as "/lists/a.toml?pane=add". A link is what the browser shows.
  addressOf: (link) => link.pathname + link.search,
  linkTo: (address) => address,
  adopt() {},
  goBack: () => location.reload(),
  postsInPlace: false, // A form that leaves the page is sent by the browser itself.
};
addEventListener("DOMContentLoaded", () => openSharedLink());
