use super::*;
impl Model<'_> {
    pub async fn prose(&self, prompt: &Prompt) -> Result<String> {
        let request = self.request(prompt);
        self.host.checkpoint().await?;
        let key = cache::key(&request);
        self.tally.cached.borrow_mut().push(key.clone());
        if let Some(Value::String(text)) = cache::read(self.host, &key).await {
            return Ok(text);
        }
        let reply = self.send(request).await?;
        if reply.cut_off {
            return Err(Error::new(ErrorCode::CutOff, "The reply was cut off."));
        }
        let text = reply::without_reasoning(&reply.text);
        cache::write(self.host, &key, &text.into()).await;
        Ok(text.into())
    }
    pub fn estimate(&self, calls: usize, input: usize, output: usize) -> Usage {
        Usage {
            calls: calls as u32,
            ..Usage::of(&self.choice, input as u32, output as u32)
        }
    }
}
