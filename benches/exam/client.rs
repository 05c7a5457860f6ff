//! A browser's connection, light enough to run 20,000 of beside the server. It takes gzip and does not unpack it.

use std::{io, net::Ipv4Addr};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use crate::school::Person;

pub struct Client {
    host: String,
    source: Ipv4Addr,
    pub person: Person,
    connection: Option<TcpStream>,
}

pub struct Reply {
    pub status: u16,
    pub location: String,
}

/// `None` until the whole of it has come.
fn parse(bytes: &[u8]) -> Option<Reply> {
    let mut headers = [httparse::EMPTY_HEADER; 24];
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(mut end) = response.parse(bytes).unwrap() else {
        return None;
    };
    let header = |name: &str| {
        response
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| str::from_utf8(header.value).unwrap())
    };
    end += header("content-length").map_or(0, |length| length.parse().unwrap());
    let mut has_chunks = header("transfer-encoding").is_some();
    while has_chunks {
        let httparse::Status::Complete((start, size)) =
            httparse::parse_chunk_size(bytes.get(end..)?).unwrap()
        else {
            return None;
        };
        end += start + size as usize + 2;
        has_chunks = size > 0;
    }
    (bytes.len() >= end).then(|| Reply {
        status: response.code.unwrap(),
        location: header("location").unwrap_or_default().to_owned(),
    })
}

async fn exchange(connection: &mut TcpStream, request: &str) -> io::Result<Reply> {
    connection.write_all(request.as_bytes()).await?;
    let mut bytes = Vec::with_capacity(8 * 1024);
    loop {
        if connection.read_buf(&mut bytes).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if let Some(reply) = parse(&bytes) {
            return Ok(reply);
        }
    }
}

impl Client {
    pub fn new(url: &str, person: Person) -> Self {
        Self {
            host: url.trim_start_matches("http://").to_owned(),
            source: Ipv4Addr::LOCALHOST,
            person,
            connection: None,
        }
    }

    /// Gives it one of 250 loopback addresses. From a single one, looking for a free port would take
    /// the kernel a whole core.
    pub fn at_address(self, number: u64) -> Self {
        let source = Ipv4Addr::new(127, 0, 1, (number % 250) as u8 + 1);
        Self { source, ..self }
    }

    pub fn hang_up(&mut self) {
        self.connection = None;
    }

    /// Posts if there is a form. Like a browser, it connects again if the server has closed an idle connection.
    pub async fn send(&mut self, path: &str, form: Option<&str>) -> io::Result<Reply> {
        let (method, body) = form.map_or(("GET", String::new()), |form| {
            ("POST", format!("csrf={}&{form}", self.person.fresh_csrf()))
        });
        let request = format!(
            "{method} {} HTTP/1.1\r\nHost: {}\r\nAccept: text/html\r\nAccept-Language: uk-UA,uk;q=0.9\r\n\
             Accept-Encoding: gzip, deflate\r\n\
             Cookie: loopquiz_session={}\r\nSec-Fetch-Site: same-origin\r\n\
             Content-Type: application/x-www-form-urlencoded\r\n\
             Content-Length: {}\r\n\r\n{body}",
            path.split('#').next().unwrap(),
            self.host,
            self.person.token.secret(),
            body.len()
        );
        if let Some(mut open) = self.connection.take()
            && let Ok(reply) = exchange(&mut open, &request).await
        {
            self.connection = Some(open);
            return Ok(reply);
        }
        let socket = TcpSocket::new_v4()?;
        socket.bind((self.source, 0).into())?;
        let stream = socket.connect(self.host.parse().unwrap()).await?;
        let connection = self.connection.insert(stream);
        connection.set_nodelay(true)?;
        exchange(connection, &request).await
    }
}
