// An arrow follows the pointer or the arrow keys. Python gets its tip, and redraws the numbers.

function bindArrows(root, stage) {
  const findArrow = ({ target }) => root.component.data.pickable && target.closest("[data-drag]");
  const sendTip = (arrow, x, y) => {
    root.focusedArrow = document.activeElement === arrow ? arrow.dataset.drag : undefined;
    sendEvent(root, `${arrow.dataset.drag} ${x} ${y}`);
  };

  stage.addEventListener("pointerdown", (event) => {
    const arrow = findArrow(event);
    if (!arrow) return;
    const [originX, originY, scale] = arrow.dataset.frame.split(" ").map(Number);
    const { width, height } = arrow.ownerSVGElement.viewBox.baseVal;
    let tip;
    root.isDragging = true;
    arrow.setPointerCapture(event.pointerId);
    arrow.onpointermove = ({ clientX, clientY }) => {
      const point = new DOMPoint(clientX, clientY).matrixTransform(arrow.ownerSVGElement.getScreenCTM().inverse());
      const [x, y] = [Math.min(Math.max(point.x, 0), width), Math.min(Math.max(point.y, 0), height)];
      const degrees = (Math.atan2(y - originY, x - originX) * 180) / Math.PI;
      arrow.setAttribute("transform", `translate(${x},${y}) rotate(${degrees})`);
      arrow.parentElement.querySelector(".arrow").setAttribute("d", `M${originX},${originY} L${x},${y}`);
      arrow.parentElement.classList.add("dragged");
      tip = [(x - originX) / scale, (originY - y) / scale];
    };
    arrow.onlostpointercapture = () => {
      root.isDragging = false;
      arrow.onpointermove = null;
      if (!tip) return;
      stage.markup = ""; // the tip may snap back to where it was
      sendTip(arrow, ...tip);
    };
  });

  stage.addEventListener("keydown", (event) => {
    const arrow = findArrow(event);
    const offset = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!arrow || !offset) return;
    event.preventDefault();
    const tip = arrow.dataset.tip.split(" ").map((value, axis) => Number(value) + offset[axis]);
    arrow.dataset.tip = tip.join(" ");
    sendTip(arrow, ...tip);
  });
}
