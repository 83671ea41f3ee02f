/** Names and wording that differ between communities. The code that uses them declares them, with neutral values. */
export class PresetSection<Values extends object> {
  constructor(readonly neutral: Values) {}
}

/** One community's values for those sections. `new Preset()` is a fleet with no preset: every value is neutral. */
export class Preset {
  constructor(private readonly sections: ReadonlyMap<object, object> = new Map()) {}

  with<Values extends object>(section: PresetSection<Values>, values: NoInfer<Values>): Preset {
    return new Preset(new Map(this.sections).set(section, values));
  }

  get<Values extends object>(section: PresetSection<Values>): Values {
    return (this.sections.get(section) as Values | undefined) ?? section.neutral;
  }
}
