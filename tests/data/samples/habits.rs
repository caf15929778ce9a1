//! What designers and modders write, against `farm.qtn`. The tests of the `qtn` command use these too.
//!
//! A case is the text of its layers, with a line of `===` between two of them. A line such as
//! `@b.csv` starts a file, and text before any is TOML.

/// The files of each layer, with names that start with the layer's number.
pub(crate) fn layers(case: &str) -> Vec<Vec<(String, String)>> {
    let files = |(number, layer): (usize, &str)| {
        let layer = if layer.starts_with('@') {
            format!("\n{layer}")
        } else {
            format!("\n@a.toml\n{layer}")
        };
        let named = layer.split("\n@").skip(1).map(|file| file.split_once('\n').unwrap());
        named.map(|(name, text)| (format!("{number}/{name}"), text.into())).collect()
    };
    case.split("\n===\n").enumerate().map(files).collect()
}

/// Each case, and one TOML file that says what it means.
#[rustfmt::skip]
pub(crate) const MEANT: &[(&str, &str)] = &[
    ("@a.csv\nid,pace (x),signs\na,2,+Open", "a = { Animal.pace = 2, Barn.signs = ['+Open'] }"),
    ("a.Animal.pace = 3\n===\n@b.csv\nid,pace (x)\na,times 2", "a.Animal.pace = 6"),
    ("a.Barn.bales = [1]\n===\n@b.csv\nid,bales\na,+2 | -3", "a.Barn.bales = [2, -3]"),
    // Tables merge.
    ("a.Barn.stock = { Wheat = 3, Kale = 4 }\nb = { extends = 'a', Barn.stock = { Kale = 'times 2', Beans = 1 } }",
     "a.Barn.stock = { Wheat = 3, Kale = 4 }\nb.Barn.stock = { Wheat = 3, Beans = 1, Kale = 8 }"),
    ("a.Barn.stock = { Wheat = 3, Kale = 4 }\n===\n@b.json\n{ a: { Barn: { stock: { Wheat: null, Beans: null } } } }", "a.Barn.stock.Kale = 4"),
    ("a.Barn.stock = { Wheat = 3, Kale = 4 }\n===\n@b.yaml\na:\n  Barn.stock[Kale]: ~", "a.Barn.stock.Wheat = 3"),
    ("a.Barn.stock.Wheat = 3\n===\na.Barn.stock = {}", "a.Barn.stock.Wheat = 3"),
    ("a.Barn.stock.Wheat = 3\n===\na.Barn.stock = []", "[a.Barn]"),
    ("a.Barn.stock.Wheat = 3\n===\na = { reset = 'Barn.stock', Barn.stock.Kale = 1 }", "a.Barn.stock.Kale = 1"),
    ("a.Barn.limits = { x = 1, y = 2 }\n===\n@b.yaml\na: { Barn: { limits: { x: null } } }", "a.Barn.limits = { x = 'none', y = 2 }"),
    ("a.Barn.risks.Kale = { spread = 7, lasts = '1s' }\n===\n@b.csv\nid,Barn.risks.Kale.spread,Barn.risks.Beans.spread\na,8,9",
     "a.Barn.risks = { Kale = { spread = 8, lasts = '1s' }, Beans = { spread = 9, lasts = '5s' } }"),
    ("a.Barn.years = [{ Kale.Blight.spread = 7 }]\n===\na.Barn.years = [{ Wheat.Blight = {} }]", "a.Barn.years = [{ Wheat.Blight = { spread = 2, lasts = '5s' } }]"),
    ("a.Animal.fears.Blight = { spread = 7, lasts = '1s' }\n===\na.Animal.fears.Blight.lasts = '2s'", "a.Animal.fears.Blight = { spread = 7, lasts = '2s' }"),
    ("a.Animal.fears.Blight.spread = 7\n===\na.Animal.fears.Frost = 1\n===\na.Animal.fears.Blight.lasts = '2s'", "a.Animal.fears.Blight = { spread = 2, lasts = '2s' }"),
    ("a = { 'Animal.fears.Blight.spread' = 7, 'Animal.fears.Blight.lasts' = '2s' }", "a.Animal.fears.Blight = { spread = 7, lasts = '2s' }"),
    ("@a.csv\nid,Animal,Animal.weight\na,TRUE,3\nb,TRUE,\nc,FALSE,", "a.Animal.weight = 3\n[b.Animal]\n[c]"),
    ("a.Animal = { weight = 1, meal = '2s' }\n===\na.Animal = { weight = 1e+1, meal = 'plus 1 Seconds' }", "a.Animal = { weight = 10, meal = '3s' }"),
    ("@a.csv\nid,bales,stall,sown,signs\na,\"[1,2,3]\",\"(1, 2.5)\",[Kale | Beans],[shut] |",
     "a = { Animal.stall = [1, 2.5], Barn = { bales = [1, 2, 3], sown = ['Kale', 'Beans'], signs = ['[shut]'] } }"),
    ("@a.csv\nid,nap (s),kicks (ms),weight (%)\na,1 to 2.5,3 x 800,15%\nb,1:30 to 2m,,\nc,4,,",
     "a.Animal = { nap = '1s to 2.5s', kicks = '3 x 0.8s', weight = 15 }\nb.Animal.nap = '90s to 120s'\nc.Animal.nap = '4s'"),
    ("a.Animal.coat = [1, 2, 0]\nb.Animal.coat = { r = 1, g = 0.0, a = 1 }", "a.Animal.coat = '#010200'\nb.Animal.coat = '#01000001'"),
    // Each ancestor applies once.
    ("cow = { abstract = true, Animal = { weight = 'plus 5', pace = 1 } }\nfat = { abstract = true, extends = 'cow', Animal.weight = 'times 2' }\n\
      fast = { abstract = true, extends = 'cow', Animal.pace = 3 }\na.extends = ['fat', 'fast', 'cow']", "a.Animal = { weight = 70, pace = 3 }"),
    ("a.Animal.meal = '6s'\ngreedy = { abstract = true, Animal.meal = 'times 1/3' }\nb.extends = ['a', 'greedy']", "a.Animal.meal = '6s'\nb.Animal.meal = '2s'"),
    ("a.Barn.bales = [1]\nfull = { abstract = true, Barn.'bales[+]' = 2 }\nb.extends = ['a', 'full']", "a.Barn.bales = [1]\nb.Barn.bales = [1, 2]"),
    ("a.Animal.nap = 'plus 1s'\n===\na.Animal.nap = 'times 3'", "a.Animal.nap = '6s to 12s'"),
    ("a.Animal.nap.max = '5s'\n===\n@b.csv\nid,nap.min (s),nap.max (s)\na,plus 1,times 2\n===\na.'Animal.nap.min' = '3s'", "a.Animal.nap = '3s to 10s'"),
    ("a.Animal = { kicks = '2 x 6s', fever = { duration = '4s', period = '1s' } }\n===\n\
      a.Animal = { kicks = { max = 'plus 1', recharge = 'times 0.5' }, fever = { duration = 'times 2', period = 'plus 1s' } }",
     "a.Animal = { kicks = '3 x 3s', fever = { duration = '8s', period = '2s' } }"),
    ("@a.csv\nid,extends,weight\np,,\na,p,5\n@b.csv\nid,extends,pace\np,,1\na,p,2", "p.Animal.pace = 1\na.Animal = { weight = 5, pace = 2 }"),
    ("@a.toml\na.Barn.stock.Kale = 1\n@b.toml\na.Barn.stock.Wheat = 2", "a.Barn.stock = { Wheat = 2, Kale = 1 }"),
    // Mods.
    ("a.Barn.bales = [5, 6, 5]\n===\na.Barn = { 'bales[+]' = [7, 8], 'bales[-]' = 5 }\n===\n@c.csv\nid,bales[+],bales[-]\na,9 | 5,5", "a.Barn.bales = [6, 7, 8, 9, 5]"),
    ("[a.Barn]\n===\na.Barn.'doors[+]' = [1, 2]\n===\na.Barn.'doors[+]' = [[3, 4], { x = 5 }]", "a.Barn.doors = [[1, 2], [3, 4], [5, 0]]"),
    ("a.Barn = { seeds = ['Kale'], stock = { Kale = 1, Beans = 2 } }\na.Animal.breeds = 'Spring | Summer'\n===\n\
      a.Barn = { 'seeds[+]' = ['Wheat', 'Beans'], 'seeds[-]' = 'Kale', 'stock[-]' = 'Kale' }\na.Animal = { 'breeds[+]' = 'Autumn', 'breeds[-]' = 'Spring' }",
     "a.Barn = { seeds = ['Wheat', 'Beans'], stock.Beans = 2 }\na.Animal.breeds = 'Summer | Autumn'"),
    ("a.Barn.bales = [1]\n===\n@b.csv\nid,new,reset,bales[0],bales[1]\nb,yes,,3,4\na,,Barn.bales,5,6", "a.Barn.bales = [5, 6]\nb.Barn.bales = [3, 4]"),
    ("[a.Animal]\n===\nb = { if_present = true, Animal.home = 'gone' }\na = { if_present = true, Animal.weight = 1 }", "a.Animal.weight = 1"),
    ("a.Animal.home = 'shed'\nb.extends = 'hut'\nz = { formerly = ['hut', 'shed'], Barn.worth = 4 }\n===\nhut.Barn.worth = 'plus 1'\nc = { new = true, Animal.home = 'hut' }",
     "a.Animal.home = 'z'\nc.Animal.home = 'z'\nb.Barn.worth = 5\nz.Barn.worth = 5"),
    // Values.
    ("a.Animal = {}\n===\na.Animal.pace = +4", "a.Animal.pace = 4"),
    ("a.Animal = { weight = +4, pace = '-10%' }\n===\na.Animal.weight = -4", "a.Animal = { weight = -4, pace = -0.1 }"),
    ("a.Animal.luck = 0.5\n===\n@b.csv\nid,luck (%)\na,times 150%", "a.Animal.luck = 0.75"),
    ("a.Animal.coat = '#10FF20'\nb.Animal.coat = '#10ff2030'\nc.Animal.coat = [1, 2, 3]\nd.Animal.coat.g = 9",
     "a.Animal.coat = [16, 255, 32, 255]\nb.Animal.coat = [16, 255, 32, 48]\nc.Animal.coat = [1, 2, 3, 255]\nd.Animal.coat = [0, 9, 0, 255]"),
    ("a.Animal.coat = '#01020304'\nb = { extends = 'a', Animal.coat.r = 9 }\nc = { extends = 'a', Animal.coat = '#050607' }",
     "a.Animal.coat = [1, 2, 3, 4]\nb.Animal.coat = [9, 2, 3, 4]\nc.Animal.coat = [5, 6, 7, 255]"),
    ("p = { abstract = true, Well = {} }\na = { extends = 'p', Well.depth = 2 }", "a.Well.depth = 2"),
    ("[a.Animal]\n[a]\nAnimal.weight = 1", "a.Animal.weight = 1"),
    // Sheets.
    ("@a.csv\nId,Weight,Meal (ms),stall.x,Barn.worth\na,4,250,2,6", "a = { Animal = { weight = 4, meal = '0.25s', stall = [2, 0] }, Barn.worth = 6 }"),
    ("@a.csv\nid,bales,shifts (s),sown,stall,shares\na,\"1,2,3\",1.5/2/3,Kale/Beans,\"100,200\",\"1/2, 1/4\"",
     "a.Barn = { bales = [1, 2, 3], shifts = ['1.5s', '2s', '3s'], sown = ['Kale', 'Beans'], shares = [0.5, 0.25] }\na.Animal.stall = [100, 200]"),
    ("@a.csv\nid;bales;shifts (s);coat;signs\na;10, 20;1,5/2,5/3;1, 2, 3;Open, mostly | Shut",
     "a.Barn = { bales = [10, 20], shifts = ['1.5s', '2.5s', '3s'], signs = ['Open, mostly', 'Shut'] }\na.Animal.coat = '#010203'"),
    ("@a.csv\nid,plots (json),title (JSON)\na,\"[{ size: 2 }]\",' x'", "a = { Barn.plots = [{ size = 2 }], Animal.title = ' x' }"),
    ("a = { Barn = { bales = [1], stock = { Kale = 1, Beans = 2 } }, Animal = {} }\n===\n@a.csv\nid,bales[+] (json),stock[Kale] (json),Animal (json)\na,\"[2, 3]\",null,false",
     "a.Barn = { bales = [1, 2, 3], stock.Beans = 2 }"),
    ("@a.csv\nHerd,by Kim\n# old,7\nid,weight\na,1", "a.Animal.weight = 1"),
    ("@a.csv\nid,weight,pace\na,10,1\nb,20,2\nMax,20,1.4", "a.Animal = { weight = 10, pace = 1 }\nb.Animal = { weight = 20, pace = 2 }\nMax.Animal = { weight = 20, pace = 1.4 }"),
];

/// Each case, the file and line of its one error, and a part of the message.
#[rustfmt::skip]
pub(crate) const REFUSED: &[(&str, &str, &str)] = &[
    // Inheritance.
    ("greedy = { abstract = true, Animal.meal = 'times 2' }\na.extends = 'greedy'", "0/a.toml:1", "this is unset"),
    ("@a.csv\nid,weight\na,1\n@b.csv\nid,pace,weight\na,1,1", "0/b.csv:2", "given twice; the first is at 0/a.csv:2"),
    ("@a.toml\na.Barn.stock.Kale = 1\n@b.toml\na.Barn.'stock[Kale]' = 2", "0/b.toml:1", "given twice"),
    ("@a.toml\n[p]\n[q]\n[a]\nextends = 'p'\n@b.toml\na.extends = 'q'", "0/b.toml:1", "given twice"),
    ("@a.toml\na.Animal.weight = 1\n@b.toml\na.reset = 'Animal'", "0/b.toml:1", "given twice"),
    ("a.Animal.nap.min = 'plus 5s'", "0/a.toml:1", "a.Animal.nap: "),
    // Mods.
    ("[goat]\n===\ngaot.Animal.weight = 1", "1/a.toml:1", "no earlier layer has a prototype `gaot`: did you mean `goat`?"),
    ("[a]\n===\nb.new = true\n===\nb.new = true", "2/a.toml:1", "the first is at 1/a.toml:1"),
    ("b.formerly = 'a'\n===\na.new = true", "1/a.toml:1", "its id is taken"),
    ("a.abstract = false\nb.formerly = 'a'", "0/a.toml:2", "the id `a` is given twice"),
    ("b.formerly = 'a'\na.abstract = false", "0/a.toml:2", "the id `a` is given twice"),
    ("b.formerly = 'a'\nc.formerly = 'a'", "0/a.toml:2", "the id `a` is given twice"),
    ("a.Barn.bales = [1]\n===\na.Barn.'bales[1]' = 2", "1/a.toml:1", "write `[+]`"),
    ("a.Barn.'shifts[+]' = '1s'", "0/a.toml:1", "cannot gain or lose items"),
    ("[a]\n===\n@a.toml\n[a]\n@mod.json\n{ \"version\": 2 }", "1/mod.json:1", "name it in `--skip`"),
    // Values.
    ("a.Animal = {}\n===\na.Animal.weight = +4", "1/a.toml:1", "write `plus 4`. To replace it, write `4`"),
    ("a.Animal = {}\nb = { extends = 'a', Animal.nap.min = '+1s' }", "0/a.toml:2", "write `plus 1s`"),
    ("a.Animal.weight = 1\n===\na.Animal.weight = '-10%'", "1/a.toml:1", "`times 90%` is 10% less"),
    ("a.Animal.meal = '1s'\n===\na.Animal.meal = '+10%'", "1/a.toml:1", "`times 90%` is 10% less"),
    ("a.Animal.weight = 1\n===\n@b.csv\nid,weight\na,'+4", "1/b.csv:2", "write `plus 4`"),
    ("a.Animal.weight = 1\n===\na.Animal.weight = \"\\t+4\"", "1/a.toml:1", "write `plus 4`"),
    ("a.Animal.pace = 1\n===\n@b.csv\nid,pace\na,'-10%", "1/b.csv:2", "`times 90%` is 10% less"),
    ("a.Animal.meal = '2s'\n===\na.Animal.meal = { seconds = +1 }", "1/a.toml:1", "write `plus 1 seconds`"),
    ("a.Animal.meal = '2s'\n===\n@b.ron\n(a: (Animal: (meal: Ticks(+9))))", "1/b.ron:1", "write `plus 9 Ticks`"),
    ("a.Animal.meal = '2s'\n===\n@b.csv\nid,meal.seconds\n\na,+1", "1/b.csv:3", "write `plus 1 seconds`"),
    ("a.Barn.limits.x = 1\n===\n@b.ron\n(a: (Barn: (limits: { x: Some(+2) })))", "1/b.ron:1", "write `plus 2`"),
    ("a.Animal.coat = [1.0, 0.0, 0.0]", "0/a.toml:1", "from 0 to 255"),
    ("a.Animal.coat = [1, 1, 1]", "0/a.toml:1", "from 0 to 255"),
    ("a.Animal.coat = { r = 1.0 }", "0/a.toml:1", "from 0 to 255"),
    ("@a.csv\nid,coat\na,\"255, 0, 0, 1\"", "0/a.csv:2", "from 0 to 255"),
    ("@a.csv\nid,signs\na,[shut]", "0/a.csv:2", "these brackets may be part of an item"),
    ("@a.csv\nid,sown\na,\"['Kale', 'Beans']\"", "0/a.csv:2", "end the header in `(json)`"),
    ("@a.csv\nid,call\na,N/A", "0/a.csv:2", "would be an asset's name"),
    ("@a.csv\nid,weight (plus)\na,2", "0/a.csv:1", "would do nothing"),
    ("@a.csv\nid,weight ('000s)\na,2", "0/a.csv:1", "would do nothing"),
    ("@a.csv\nid,bales\na,(5)", "0/a.csv:2", "expected a whole number, found `(5)`"),
    ("@a.csv\nid,nap (min)\na,5", "0/a.csv:1", "write `.min`"),
    ("@a.csv\nid,sown (-)\na,Kale", "0/a.csv:1", "write `[+]` or `[-]`"),
    ("a.Barn.bales = [1, 2]\n===\na.Barn.bales- = [1]", "1/a.toml:1", "unknown field `bales-`"),
    ("[a.Barn]\n===\n@b.json\n{ a: null }", "1/b.json:1", "null takes no prototype away"),
    ("a.Animal.call = \"sounds\\bark\"", "0/a.toml:1", "write paths with `/`"),
    ("@a.csv\nid,title\na,x\n\nID,call\nb,y", "0/a.csv:4", "a second table"),
    ("a.Animal.kicks = '+1 x 8s'", "0/a.toml:1", "set one field"),
    ("@a.csv\nid,Animal,Animal.weight\na,FALSE,3", "0/a.csv:2", "`Animal` is given twice"),
    ("@a.csv\nid,children.calf,children.calf.weight\na,FALSE,3", "0/a.csv:2", "`calf` is given twice"),
    ("@a.json\n{ a: { children: { calf: {},\ncalf: null } } }", "0/a.json:2", "`calf` is given twice"),
    ("@a.ron\n(a: (children: (calf: Animal())))", "0/a.ron:1", "write `(Animal: ())`"),
    ("a.Animal.weight = 1\n===\na.Animal.weight = +4", "1/a.toml:1", "write `plus 4`. To replace it, write `4`"),
    ("a.Animal.pace = 2\nb = { extends = 'a', Animal.pace = '-25%' }", "0/a.toml:2", "`times 90%`"),
    ("a.Animal.luck = 'plus 5%'", "0/a.toml:1", "a share of the value or an amount"),
    ("@a.csv\nid,pace (%)\na,times 2", "0/a.csv:2", "`times 200%`"),
    ("a.Barn.shifts = ['1s', '2s']", "0/a.toml:1", "expected 3 items, found 2"),
    ("[a.Animal]\n[b.Well]", "0/a.toml:2", "outside the field's range of 2 to 40"),
    ("a.Well.depth = 3\n===\na.reset = 'Well.depth'", "0/a.toml:1", "outside the field's range"),
    ("a.Mill.'turns[0]' = '2s'", "0/a.toml:1", "has an item that is not set"),
    ("a.Barn.plots = [{ size = 1 }, {}]", "0/a.toml:1", "`size` is not set"),
    ("a.Animal.pace = 1e-6", "0/a.toml:1", "would be kept as zero"),
    ("a.Animal.pace = 0.001\n===\na.Animal.pace = 'times 0.001'", "1/a.toml:1", "would be kept as zero"),
    ("a.Animal.coat = '#f80'", "0/a.toml:1", "expected a colour"),
    ("a.Animal.call = 'None'", "0/a.toml:1", "for no asset"),
    ("[b.Animal]\n[a.Animal]\nhome = 'b'", "0/a.toml:3", "`b` has no `Barn`"),
    ("a.Animal.likes = 'none'", "0/a.toml:1", "the flag called `None` is not zero"),
    ("a.Animal.meal = { M = 2 }", "0/a.toml:1", "minutes or months"),
    ("a.Animal.nap = '1M to 2M'", "0/a.toml:1", "minutes or months"),
    ("@a.yaml\na:\n  Animal:\n    coat: #102030\n", "0/a.yaml:3", "nothing follows this key"),
    ("@a.yaml\na:\n  Animal:\n    meal:\n", "0/a.yaml:3", "nothing follows this key"),
    ("@a.yaml\na:\n  extends:\n", "0/a.yaml:2", "nothing follows this key"),
    ("@a.yaml\na\u{a0}: {}", "0/a.yaml:1", "no-break space"),
    ("@a.json\n{ \"// old\": {} }", "0/a.json:1", "looks like a comment"),
    ("@a.ron\n(a: Anmal())", "0/a.ron:1", "adds no component"),
    ("a.children.calf = {}\n===\na.children.calff = false", "1/a.toml:1", "no child `calff` to remove: did you mean `calf`?"),
    ("a.child.calf = {}", "0/a.toml:1", "`formerly`, `children`"),
    ("a.Animal.weight = 'x2'", "0/a.toml:1", "write `times 2`"),
    ("a.Animal.pace = '1.5×'", "0/a.toml:1", "write `times 1.5`"),
    ("a.Animal.meal = '*=2'", "0/a.toml:1", "write `times 2`"),
    ("a.Animal.weight = '+=5'", "0/a.toml:1", "write `plus 5`"),
    ("a.Animal.meal = '-0.5s'", "0/a.toml:1", "write `minus 0.5s`"),
    ("a.Animal.meal = 'minus 0.5'", "0/a.toml:1", "Write \"minus 0.5s\""),
    ("a.Animal.weight = 'minus 10%'", "0/a.toml:1", "`times 90%`, and an amount as in `minus 10`"),
    ("a.Barn.'bales+' = [1]", "0/a.toml:1", "to append, write `bales[+]`"),
    ("a.Barn.bales = { append = 1 }", "0/a.toml:1", "end the key in `[+]`"),
    // Sheets.
    ("a.Animal.weight = 9\n===\n@b.csv\nid,weight (x)\na,2", "1/b.csv:2", "write `times` or `plus` before it"),
    ("a.Animal.pace = 9\n@b.csv\nid,extends,pace (Multiplier)\nb,a,2", "0/b.csv:2", "write `times` or `plus` before it"),
    ("a.Animal.pace = 9\n===\n@b.csv\nid,pace (% change)\na,2", "1/b.csv:2", "write `times` or `plus` before it"),
    ("a.Barn.bales = [1]\n===\n@b.csv\nid,bales[0] (bonus)\na,2", "1/b.csv:2", "write `times` or `plus` before it"),
    ("a.Barn.signs = ['Shut']\n===\n@b.csv\nid,signs\na,+Open", "1/b.csv:2", "ends in `[+]` or `[-]`"),
    ("a.Barn.signs = ['Shut']\n===\n@b.csv\nid,signs\na,minus Shut", "1/b.csv:2", "ends in `[+]` or `[-]`"),
    ("a.Barn.bales = [1]\n===\n@b.csv\nid,bales\na,+2", "1/b.csv:2", "ends in `[+]` or `[-]`"),
    ("@a.csv\nid,wieght\na,1", "0/a.csv:1", "did you mean `weight`?"),
    ("@a.csv\nid,worth\na,1", "0/a.csv:1", "`Animal.worth` or `Barn.worth`"),
    ("@a.csv\nid,bales (json)\na,[1", "0/a.csv:2", "a.Barn.bales: "),
    ("@a.csv\nid,signs\na,Open; Shut", "0/a.csv:2", "put `|` between"),
    ("@a.csv\nid,shares\na,1/2", "0/a.csv:2", "put `|` between"),
    ("@a.csv\nid,bales\na,5/10/2015", "0/a.csv:2", "is a date"),
    ("@a.csv\nid,meal (M)\na,1", "0/a.csv:2", "minutes or months"),
    ("@a.csv\nid,meal\na,00:30:00", "0/a.csv:2", "spreadsheets save 1:30"),
    ("@a.tsv\nid\tmeal (s)\na\t1.125", "0/a.tsv:2", "write 1125 or 1.1250"),
    ("@a.tsv\nid\ttitle\na\t\"Bo\" and \"Jo\"", "0/a.tsv:2", "quotes do not match"),
    ("@a.csv\nHerd\ngoat,2s\nid,meal\nyak,3s", "0/a.csv:2", "stands above the header"),
    ("@a.csv\nid,weight\nBIG ONES,\na,1", "0/a.csv:2", "an id and nothing else"),
    ("@a.csv\ntitle,id\n#1 hen,a", "0/a.csv:2", "it has the id `a`"),
    ("@a.csv\nid;weight;meal\na;1;1,5s\nb;2;2s\nc;2;2s\nAVG;2;1,83s\nd;1;1s", "0/a.csv:5", "statistics of the rows above"),
    ("@a.csv\nid,weight\na,4\nb,9\nMin:,4", "0/a.csv:4", "statistics of the rows above"),
];
