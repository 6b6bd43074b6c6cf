/** Slingshot's rules: circle a planet, let go at the right moment, and be caught by the next. */

export const WIDTH = 960;
export const HEIGHT = 540;
export const ROUND_SECONDS = 60;

const FLIGHT_SPEED = 620;
const MISS_PENALTY_SECONDS = 3;
/** Letting go before a whole turn keeps the streak. */
const STREAK_TURN = Math.PI * 2;

export type Effect = "launch" | "land" | "gem" | "miss";

export interface Point {
  x: number;
  y: number;
}

export interface Planet extends Point {
  number: number;
  radius: number;
  orbit: number;
  hue: number;
}

export interface Spark extends Point {
  velocity: Point;
  life: number;
  hue: number;
  text?: string;
}

const between = (least: number, most: number): number => least + Math.random() * (most - least);
const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
const towards = (angle: number, length: number, from: Point = { x: 0, y: 0 }): Point => ({
  x: from.x + Math.cos(angle) * length,
  y: from.y + Math.sin(angle) * length,
});

export class World {
  home: Planet = { number: 0, x: 240, y: HEIGHT / 2, radius: 38, orbit: 76, hue: 200 };
  planets = [this.home];
  gems: Point[] = [];
  sparks: Spark[] = [];
  trail: Point[] = [];
  comet: Point = { x: 0, y: 0 };
  camera = 0;
  isFlying = false;
  score = 0;
  streak = 0;
  secondsLeft = ROUND_SECONDS;
  private angle = 0;
  private spin = 1;
  private turned = 0;

  constructor(
    private readonly onMoment: (name: string) => void,
    private readonly onEffect: (effect: Effect) => void,
  ) {}

  get heading(): number {
    return this.angle + (this.spin * Math.PI) / 2;
  }

  /** Whether letting go now would head well into the next orbit. */
  get isAimed(): boolean {
    const next = this.planets.find(({ number }) => number === this.home.number + 1);
    if (!next || this.isFlying) return false;
    const end = towards(this.heading, distance(this.comet, next), this.comet);
    return distance(end, next) < next.orbit * 0.5;
  }

  launch(): void {
    if (!this.isFlying) this.onEffect("launch");
    this.isFlying = true;
  }

  step(seconds: number): void {
    this.secondsLeft -= seconds;
    this.extend();
    if (this.isFlying) this.fly(seconds);
    else this.circle(seconds);
    this.camera += (this.home.x - 240 - this.camera) * Math.min(1, seconds * 3.5);
    this.trail = [this.comet, ...this.trail.slice(0, 40)];
    for (const gem of this.gems.filter((gem) => distance(gem, this.comet) < 30)) {
      this.gems.splice(this.gems.indexOf(gem), 1);
      this.reward(25, gem, 45);
      this.onEffect("gem");
    }
    for (const spark of this.sparks) {
      spark.x += spark.velocity.x * seconds;
      spark.y += spark.velocity.y * seconds;
      spark.life -= seconds * (spark.text ? 1 : 1.8);
    }
    this.sparks = this.sparks.filter(({ life }) => life > 0);
  }

  private circle(seconds: number): void {
    const turn = seconds * Math.min(3 + this.streak * 0.15, 5);
    this.angle += this.spin * turn;
    this.turned += turn;
    if (this.turned > STREAK_TURN) this.streak = 0;
    this.comet = towards(this.angle, this.home.orbit, this.home);
  }

  private fly(seconds: number): void {
    const { home, heading } = this;
    const comet = (this.comet = towards(heading, FLIGHT_SPEED * seconds, this.comet));
    const next = this.planets.find((p) => p.number > home.number && distance(p, comet) <= p.orbit);
    if (next) {
      this.angle = Math.atan2(comet.y - next.y, comet.x - next.x);
      this.spin = Math.sin(heading - this.angle) >= 0 ? 1 : -1;
      this.land(next);
    } else if (Math.abs(comet.y - HEIGHT / 2) > HEIGHT / 2 || !this.isInView(comet, 0)) {
      this.burst(comet, 0, `−${MISS_PENALTY_SECONDS} s`);
      this.onEffect("miss");
      this.secondsLeft -= MISS_PENALTY_SECONDS;
      if (this.streak >= 3) this.onMoment("Missed");
      [this.isFlying, this.streak, this.trail] = [false, 0, []];
      this.circle(0);
    }
  }

  private land(planet: Planet): void {
    const skipped = planet.number - this.home.number - 1;
    [this.home, this.isFlying, this.turned] = [planet, false, 0];
    this.streak++;
    this.onEffect("land");
    this.reward(10 * this.streak * (1 + skipped * 3), this.comet, planet.hue);
    if (skipped > 0) this.onMoment("Long shot");
    else if (this.streak % 5 === 0) this.onMoment(`Streak ×${this.streak}`);
  }

  private reward(points: number, at: Point, hue: number): void {
    this.score += points;
    this.burst(at, hue, `+${points}`);
  }

  private burst(at: Point, hue: number, text: string): void {
    const y = Math.min(Math.max(at.y - 20, 70), HEIGHT - 20);
    this.sparks.push({ x: at.x, y, velocity: { x: 0, y: -40 }, life: 1, hue, text });
    for (let count = 0; count < 22; count++) {
      const velocity = towards(between(0, Math.PI * 2), between(50, 260));
      this.sparks.push({ ...at, velocity, life: between(0.5, 1), hue });
    }
  }

  private isInView({ x }: Point, margin: number): boolean {
    return x > this.camera - margin && x < this.camera + WIDTH + margin;
  }

  /** Keeps planets ahead of the camera. They shrink as the round goes on. */
  private extend(): void {
    for (let last = this.planets.at(-1); last && this.isInView(last, 200);) {
      const radius = between(24, 40) - Math.min(last.number * 0.4, 10);
      const next: Planet = {
        ...{ x: last.x + between(230, 330), y: between(130, HEIGHT - 100) },
        ...{ number: last.number + 1, radius, orbit: radius + 38, hue: last.hue + 47 },
      };
      this.gems.push({ x: (last.x + next.x) / 2, y: (last.y + next.y) / 2 + between(-50, 50) });
      this.planets.push((last = next));
    }
    this.planets = this.planets.filter((planet) => this.isInView(planet, 600));
    this.gems = this.gems.filter((gem) => this.isInView(gem, 600));
  }
}
