use loopquiz::engine::*;
fn main() {
    for f in std::env::args().skip(1) {
        let p = Program::new(f.rsplit('/').next().unwrap(), &std::fs::read_to_string(&f).unwrap());
        let t = std::time::Instant::now();
        let r = Checker::new(&p).and_then(|mut c| c.orders(Rule::default()));
        println!("{}", serde_json::json!({"file":f,"ms":t.elapsed().as_secs_f64()*1e3,"r":r}));
    }
}
