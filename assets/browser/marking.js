// Selects the reply to a typed answer from those that Python listed, as `select_reply` does.

function mountMarking({ parentElement, data }) {
  parentElement.innerHTML = `<label>My answer <input size="12"></label><p role="status" hidden></p>`;
  const [field, output] = parentElement.querySelectorAll("input, p");
  field.onchange = () => {
    const [value, tolerance] = parseAnswer(field.value);
    const isPrecise = Number.isInteger(value) || tolerance < data.maxCauseTolerance * Math.abs(value);
    const exact = data.replies.filter(([text]) => isClose(parseReply(text), value));
    const [, message = data.noCause, isRight] = [...exact, ...data.replies].find(([text, , isRight, slack]) => {
      const expected = parseReply(text);
      const limit = isRight || isPrecise ? Math.max(tolerance, slack) : 0;
      return isClose(expected, value) || Math.abs(expected - value) <= limit * (1 + 1e-9);
    }) ?? [];
    output.textContent = Number.isNaN(value) ? "Type a number, such as 0.267 or 4/16." : message;
    output.className = `wl-message ${isRight ? "done" : "hint"}`;
    output.hidden = !field.value.trim();
  };
}

function parseReply(text) {
  return Number(text.replace("inf", "Infinity"));
}

/** As Python's `math.isclose`: an infinity is close only to itself. */
function isClose(first, second) {
  return first === second || Math.abs(first / second - 1) <= 1e-9;
}

/** Return a typed value and its tolerance: half a unit of the last digit, at most 10%. */
function parseAnswer(answer) {
  const text = answer.toLowerCase().replaceAll(" ", "").replaceAll("−", "-").replace(/[×x*]10\^?/, "e");
  const [, digits, exponent = 0, divisor, percent] = text.match(/^(-?[\d.,]+)(?:e([-+]?\d+))?(?:\/([\d.]+))?(%)?$/) ?? [];
  if (!digits) return [["∞", "inf", "infinity"].includes(text) ? Infinity : NaN, 0];
  const hasThousands = digits.includes(".") || /^[1-9]\d{0,2}(,\d{3})+$/.test(digits);
  const decimal = digits.replaceAll(",", hasThousands ? "" : ".");
  const scale = 10 ** (exponent - (percent ? 2 : 0));
  const value = (decimal * scale) / (divisor ?? 1);
  const halfUnit = 0.5 * scale * 10 ** -(decimal.split(".")[1]?.length ?? 0);
  return [value, Math.min(halfUnit, (divisor ? 1e-9 : 0.1) * Math.abs(value))];
}
