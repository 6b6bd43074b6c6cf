import { HEIGHT, ROUND_SECONDS, WIDTH, type Planet, type Point, type World } from "./world";

type Pen = CanvasRenderingContext2D;

const GOLD = "#ffc53d";
const STARS = Array.from({ length: 90 }, () => ({
  x: Math.random() * WIDTH,
  y: Math.random() * HEIGHT,
  depth: 0.1 + Math.random() * 0.4,
}));

export function drawWorld(pen: Pen, world: World): void {
  const sky = pen.createLinearGradient(0, 0, 0, HEIGHT);
  sky.addColorStop(0, "#0d1030");
  sky.addColorStop(1, "#34184f");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (const { x, y, depth } of STARS) {
    const across = WIDTH - ((x + world.camera * depth) % WIDTH);
    disc(pen, { x: across, y }, depth * 3.5, `rgb(220 225 255 / ${depth * 1.6})`);
  }

  pen.save();
  pen.translate(-world.camera, 0);
  for (const planet of world.planets) drawPlanet(pen, planet, planet === world.home);
  for (const { x, y } of world.gems) {
    pen.fillStyle = GOLD;
    pen.fill(new Path2D(`M${x} ${y - 12}l9 12-9 12-9-12z`));
  }
  drawComet(pen, world);
  for (const spark of world.sparks) {
    const color = `hsl(${spark.hue} 100% 72% / ${Math.min(1, spark.life * 2)})`;
    if (spark.text) write(pen, spark.text, spark, 24, color);
    else disc(pen, spark, spark.life * 4, color);
  }
  pen.restore();
}

export function drawScore(pen: Pen, { score, streak, secondsLeft }: World): void {
  write(pen, String(score), { x: WIDTH / 2, y: 52 }, 36, "#fff");
  if (streak > 1) write(pen, `streak ×${streak}`, { x: WIDTH / 2, y: 78 }, 18, GOLD);
  pen.fillStyle = secondsLeft < 10 ? "#ff5c5c" : GOLD;
  pen.fillRect(0, 0, (WIDTH * secondsLeft) / ROUND_SECONDS, 6);
}

export function drawTitle(pen: Pen, title: string): void {
  write(pen, title, { x: WIDTH / 2, y: 76 }, 56, "#fff");
}

function drawPlanet(pen: Pen, planet: Planet, isHome: boolean): void {
  const { x, y, radius, orbit, hue } = planet;
  disc(pen, planet, orbit, `hsl(${hue} 90% 65% / ${isHome ? 0.14 : 0.07})`);
  pen.strokeStyle = `hsl(${hue} 90% 72% / ${isHome ? 0.8 : 0.35})`;
  pen.lineWidth = 2;
  pen.stroke();
  const light = pen.createRadialGradient(x - radius / 2, y - radius / 2, 0, x, y, radius * 1.3);
  light.addColorStop(0, `hsl(${hue} 95% 76%)`);
  light.addColorStop(1, `hsl(${hue + 35} 70% 28%)`);
  disc(pen, planet, radius, light);
}

function drawComet(pen: Pen, { comet, trail, heading, isFlying }: World): void {
  trail.forEach((point, age) => {
    const left = 1 - age / trail.length;
    disc(pen, point, left * 8, `hsl(${30 + left * 25} 100% 65% / ${left * 0.5})`);
  });
  for (let dot = 1; dot <= 5 && !isFlying; dot++) {
    const x = comet.x + Math.cos(heading) * dot * 20;
    disc(
      pen,
      { x, y: comet.y + Math.sin(heading) * dot * 20 },
      2.5,
      `rgb(255 255 255 / ${1 - dot / 6})`,
    );
  }
  disc(pen, comet, 9, "#fff");
}

function disc(pen: Pen, { x, y }: Point, radius: number, fill: string | CanvasGradient): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, Math.PI * 2);
  pen.fillStyle = fill;
  pen.fill();
}

function write(pen: Pen, text: string, { x, y }: Point, size: number, color: string): void {
  pen.font = `700 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.fillStyle = color;
  pen.fillText(text, x, y);
}
