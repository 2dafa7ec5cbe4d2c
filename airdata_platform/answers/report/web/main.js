// Draws the part of the report that the address names, and draws it again whenever the address changes.

import { aboutView } from "./about_view.js";
import { addressOf, chosen } from "./address.js";
import { airView } from "./air_view.js";
import { bookingsView } from "./bookings_view.js";
import { drawCharts } from "./card.js";
import { REPORT } from "./data.js";
import { html } from "./dom.js";
import { asDay } from "./format.js";
import { listingsView } from "./listings_view.js";

const VIEWS = [
  REPORT.airbnb && { id: "listings", name: "Airbnb", build: listingsView },
  REPORT.air && { id: "air", name: "Air", build: airView },
  REPORT.bookings && { id: "bookings", name: "Bookings", build: bookingsView },
  { id: "sources", name: "Sources", build: aboutView },
].filter(Boolean);

const main = document.querySelector("main");
let drawnWidth;

/** Runs `change`, and then gives the focus back to the element that has taken the place of the one that had it. */
function keepingFocus(change) {
  const focused = document.activeElement;
  const scrolled = scrollY;
  change();
  scrollTo(0, scrolled);
  if (focused.isConnected) return;
  (document.getElementById(focused.id) ?? main.querySelector("h1")).focus({ preventScroll: true });
}

function navigation(current) {
  return VIEWS.map(({ id, name }) =>
    html("a", { id: `view-${id}`, href: addressOf(id), "aria-current": id === current.id && "page" }, name),
  );
}

function footer(credit) {
  const { version, fingerprint } = REPORT.about;
  return [
    html("p", {}, credit),
    html("p", {}, `Made on ${asDay(REPORT.made_on)} with airdata ${version}. Record ${fingerprint}.`),
  ];
}

async function showPage() {
  const address = location.hash;
  const view = chosen("view", VIEWS);
  const { title, credit, content } = await view.build();
  if (address !== location.hash) return;
  keepingFocus(() => {
    document.title = `${title} · airdata report`;
    document.querySelector("nav").replaceChildren(...navigation(view));
    document.querySelector("footer").replaceChildren(...footer(credit));
    main.replaceChildren(...content.filter(Boolean));
    drawCharts(main);
  });
  drawnWidth = main.clientWidth;
  document.body.dataset.drawn = address;
}

addEventListener("hashchange", showPage);
addEventListener("resize", () => {
  if (main.clientWidth === drawnWidth) return;
  drawnWidth = main.clientWidth;
  keepingFocus(() => drawCharts(main));
});
addEventListener("beforeprint", () => drawCharts(main, true));
addEventListener("afterprint", () => drawCharts(main));
showPage();
