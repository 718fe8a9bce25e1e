// The page's half of screen.py. A frame is named by its stops: the index of each control.

const REACH = 3; // How many stops to either side are drawn ahead.
const MOST_FRAMES = 80;
const PATIENCE_MS = 2000; // After this, an unanswered request no longer holds up the next.

async function render({ model, el, host, signal }) {
  const picture = Object.assign(document.createElement("img"), {
    alt: model.get("alt"),
    width: model.get("width"),
    style: "max-width: 100%; height: auto",
  });
  const caption = Object.assign(document.createElement("p"), {
    role: "status",
    style: "max-width: 840px; min-height: 3em; line-height: 1.5; color: var(--jp-widgets-color)",
  });
  el.append(picture, caption);

  const channel = await host.getModel(model.get("channel"));
  const controls = await Promise.all(model.get("controls").map((ref) => host.getModel(ref)));
  const here = () => controls.map((control) => control.get("index"));
  const frames = new Map(); // The one longest unused comes first.
  let unseen = []; // Where the controls have been since the frame on screen, in order.
  let inHand = null; // The control to draw ahead for: none, until the explorer is looked at.
  let askedAt = -Infinity;

  function keep({ stops, sentence }, jpeg) {
    forget(String(stops));
    const image = new Image(); // Loaded now, so that showing it takes no time.
    image.src = URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" }));
    frames.set(String(stops), { image, sentence });
    if (frames.size > MOST_FRAMES) forget(frames.keys().next().value);
  }

  function forget(name) {
    if (frames.has(name)) URL.revokeObjectURL(frames.get(name).image.src);
    frames.delete(name);
  }

  // A frame that arrives late is still shown during a drag, unless that would be a step back.
  function showLatest() {
    const latest = unseen.findLastIndex((name) => frames.has(name));
    if (latest < 0) return;
    const name = unseen[latest];
    const frame = frames.get(name);
    unseen = unseen.slice(latest + 1);
    frames.delete(name);
    frames.set(name, frame);
    picture.src = frame.image.src;
    caption.textContent = frame.sentence;
  }

  function* wanted() {
    yield here();
    for (let distance = 1; inHand !== null && distance <= REACH; distance++) {
      for (const stop of [here()[inHand] + distance, here()[inHand] - distance]) {
        if (stop >= 0 && stop < model.get("lengths")[inHand]) yield here().with(inHand, stop);
      }
    }
  }

  // One request at a time, chosen afresh, so that a fast drag leaves no backlog.
  function askForNext() {
    const stops = [...wanted()].find((each) => !frames.has(String(each)));
    if (!stops || performance.now() - askedAt < PATIENCE_MS) return;
    askedAt = performance.now();
    channel.send({ stops });
  }

  function catchUp() {
    showLatest();
    if (unseen.length) askForNext();
    // Drawing ahead waits for the paint, since the kernel may share this machine's cores.
    else requestAnimationFrame(() => setTimeout(askForNext));
  }

  function follow(control) {
    inHand = control;
    unseen.push(String(here()));
    catchUp();
  }

  controls.forEach((control, n) => control.on("change:index", () => follow(n)));
  channel.on("msg:custom", (frame, [jpeg]) => {
    askedAt = -Infinity;
    keep(frame, jpeg);
    catchUp();
  });
  const lookout = new IntersectionObserver((sightings) => {
    if (sightings.some((each) => each.isIntersecting)) follow(inHand ?? 0);
  });
  lookout.observe(picture);
  signal.addEventListener("abort", () => {
    lookout.disconnect();
    [...frames.keys()].forEach(forget);
  });

  const first = model.get("first");
  keep(first, first.jpeg);
  unseen.push(String(first.stops));
  follow(null);
}

export default { render };
