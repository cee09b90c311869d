/** Fill a form's lists of cameras and microphones, after the "None" that each begins with. */
export function offerDevices(fields, { cameras, microphones, longestLabel }) {
  fill(fields.camera, cameras);
  fill(fields.microphone, microphones);
  fields.microphone.value = Object.keys(microphones)[0] ?? "";
  fields.label.maxLength = longestLabel;
}

/** The feed that such a form describes, as the server takes it. */
export const chosenFeed = ({ camera, microphone, url, label, fresh }) => ({
  camera: camera.value,
  microphone: microphone.value,
  url: url.value.trim(),
  label: label.value,
  resume: !fresh.checked,
});

function fill(select, devices) {
  select.length = 1;
  select.append(...Object.entries(devices).map(([id, name]) => new Option(name, id)));
  select.disabled = select.length === 1;
}
